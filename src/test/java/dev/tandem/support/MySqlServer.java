package dev.tandem.support;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A real MySQL 8.4, reached with its own client. */
public final class MySqlServer implements AutoCloseable {
    private final List<String> client = new ArrayList<>();
    private final Runnable stop;

    public MySqlServer() throws IOException {
        stop = DockerClientFactory.instance().isDockerAvailable() ? inContainer() : asProcess();
        client.addAll(
                List.of("--user=root", "--batch", "--raw", "--skip-column-names", "--default-character-set=utf8mb4"));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Command.run(new ProcessBuilder(client), "SELECT 1").status() == 0);
    }

    private Runnable inContainer() {
        GenericContainer<?> container =
                new GenericContainer<>("mysql:8.4").withEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes");
        container.start();
        // The server that sets the image up does not listen on TCP.
        client.addAll(
                List.of("docker", "exec", "--interactive", container.getContainerId(), "mysql", "--host=127.0.0.1"));
        return container::stop;
    }

    private Runnable asProcess() throws IOException {
        Path bin = Path.of(Command.run(List.of("scripts/mysql-bin")).orThrow().strip(), "bin");
        Path directory = Files.createTempDirectory("tandem-mysql");
        List<String> server = List.of(
                bin.resolve("mysqld").toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory.resolve("data"),
                "--socket=" + directory.resolve("socket"),
                "--skip-networking",
                "--mysqlx=OFF",
                "--skip-log-bin",
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=OFF");
        Command.run(Stream.concat(server.stream(), Stream.of("--initialize-insecure"))
                        .toList())
                .orThrow();
        Process process = new ProcessBuilder(server)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
        client.addAll(
                List.of(bin.resolve("mysql").toString(), "--no-defaults", "--socket=" + directory.resolve("socket")));
        return () -> {
            process.destroyForcibly().onExit().join();
            FileSystemUtils.deleteRecursively(directory.toFile());
        };
    }

    /** Returns the rows, with tabs between the columns. */
    public String run(String script) {
        return Command.run(new ProcessBuilder(client), script).orThrow().strip();
    }

    @Override
    public void close() {
        stop.run();
    }
}
