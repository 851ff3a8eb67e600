package dev.tandem.support;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A real MySQL 8.4 or MariaDB with its binary log on. Jobs log in as an account that has no SUPER. */
public final class MySqlServer implements AutoCloseable {
    public static final String JOB_USER = "tandem";

    public static final String ADMIN = "admin";

    private static final int CONTAINER_PORT = 3306;
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final Map<String, MySqlServer> SHARED = new ConcurrentHashMap<>();

    private final Engine engine;
    private final List<String> client = new ArrayList<>();
    private final Runnable stop;
    private ProcessBuilder launch;
    private Process process;
    private String host = "127.0.0.1";
    private int port = LocalServer.freePort();

    /** The two shared servers of a product generate different keys. */
    static MySqlServer shared(Engine engine, boolean east) {
        return SHARED.computeIfAbsent(engine + " " + east, key -> {
            MySqlServer server =
                    quick(engine, "--auto-increment-increment=2", "--auto-increment-offset=" + (east ? 1 : 2));
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            return server;
        });
    }

    /** One that does not wait for its disk. */
    public static MySqlServer quick(Engine engine, String... options) {
        return new MySqlServer(
                engine,
                Stream.concat(
                                Stream.of(
                                        "--sync-binlog=0",
                                        "--innodb-flush-log-at-trx-commit=0",
                                        "--innodb-doublewrite=OFF",
                                        "--innodb-flush-method=nosync",
                                        "--performance-schema=OFF",
                                        "--max-connections=500"),
                                Stream.of(options))
                        .toList());
    }

    /** A process of this machine that hands each commit to the operating system, so that a kill loses none. */
    static MySqlServer killable(Engine engine) {
        return new MySqlServer(
                engine,
                List.of(
                        "--sync-binlog=0",
                        "--innodb-flush-log-at-trx-commit=2",
                        "--innodb-flush-method=nosync",
                        "--performance-schema=OFF"),
                false);
    }

    public MySqlServer(Engine engine, List<String> options) {
        this(engine, options, DockerClientFactory.instance().isDockerAvailable());
    }

    private MySqlServer(Engine engine, List<String> options, boolean contained) {
        this.engine = engine;
        List<String> all = new ArrayList<>(List.of(
                "--server-id=" + IDS.incrementAndGet(),
                "--log-bin=binlog",
                "--binlog-row-metadata=FULL",
                "--skip-name-resolve",
                "--character-set-server=utf8mb4"));
        all.addAll(
                engine == Engine.MYSQL
                        ? List.of("--mysqlx=OFF", "--gtid-mode=ON", "--enforce-gtid-consistency=ON")
                        : List.of("--binlog-format=ROW", "--log-slave-updates"));
        all.addAll(options);
        try {
            stop = contained ? inContainer(all) : asProcess(all);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        client.addAll(List.of(
                "--user=root",
                "--batch",
                "--raw",
                "--comments",
                "--skip-column-names",
                "--default-character-set=utf8mb4"));
        awaitAnswer();
        run("""
                SET sql_log_bin = 0;
                CREATE USER admin IDENTIFIED BY '%s'; GRANT ALL ON *.* TO admin;
                CREATE USER tandem IDENTIFIED BY '%1$s'; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO tandem;
                GRANT ALL ON tandem.* TO tandem; GRANT ALL ON `test%%`.* TO tandem""".formatted(PostgresServer.PASSWORD));
    }

    private void awaitAnswer() {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Command.run(new ProcessBuilder(client), "SELECT 1").status() == 0);
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void start() {
        try {
            process = launch.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        awaitAnswer();
    }

    private Runnable inContainer(List<String> options) {
        GenericContainer<?> container = new GenericContainer<>(engine == Engine.MYSQL ? "mysql:8.4" : "mariadb:10.11")
                .withEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes")
                .withExposedPorts(CONTAINER_PORT)
                .withCommand(options.toArray(String[]::new));
        container.start();
        host = container.getHost();
        port = container.getMappedPort(CONTAINER_PORT);
        // The server that sets the image up does not listen on TCP.
        client.addAll(List.of(
                "docker", "exec", "--interactive", container.getContainerId(), engine.toString(), "--host=127.0.0.1"));
        return container::stop;
    }

    private Runnable asProcess(List<String> options) throws IOException {
        Path prefix = Path.of(
                Command.run(List.of("scripts/" + engine + "-bin")).orThrow().strip());
        Path directory = Files.createTempDirectory("tandem-" + engine);
        List<String> place = List.of(
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory.resolve("data"),
                "--tmpdir=" + directory);
        String server = prefix.resolve(engine == Engine.MYSQL ? "bin/mysqld" : "sbin/mariadbd")
                .toString();
        Command.run(command(
                        engine == Engine.MYSQL
                                ? server
                                : prefix.resolve("bin/mariadb-install-db").toString(),
                        place,
                        engine == Engine.MYSQL
                                ? List.of("--initialize-insecure", "--innodb-flush-method=nosync")
                                : List.of("--skip-test-db", "--auth-root-authentication-method=normal")))
                .orThrow();
        String socket = "--socket=" + directory.resolve("socket");
        launch = new ProcessBuilder(command(
                        server,
                        place,
                        Stream.concat(Stream.of(socket, "--bind-address=" + host, "--port=" + port), options.stream())
                                .toList()))
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile());
        process = launch.start();
        client.addAll(List.of(prefix.resolve("bin/" + engine).toString(), "--no-defaults", socket));
        return () -> {
            kill();
            FileSystemUtils.deleteRecursively(directory.toFile());
        };
    }

    private static List<String> command(String program, List<String> first, List<String> second) {
        return Stream.of(List.of(program), first, second).flatMap(List::stream).toList();
    }

    /** Makes this server a replica of the other, by GTID. */
    public void follow(MySqlServer primary) {
        run((engine == Engine.MYSQL
                                ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = '%s', SOURCE_PASSWORD = '%s', SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1"
                                : "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = '%s', MASTER_PASSWORD = '%s', MASTER_USE_GTID = slave_pos")
                        .formatted(primary.host, primary.port, JOB_USER, PostgresServer.PASSWORD)
                + "; START REPLICA");
    }

    public void catchUpWith(MySqlServer primary) {
        run(
                engine == Engine.MYSQL
                        ? "DO wait_for_executed_gtid_set('" + primary.run("SELECT @@global.gtid_executed") + "')"
                        : "DO master_gtid_wait('" + primary.run("SELECT @@gtid_binlog_pos") + "')");
    }

    public Engine engine() {
        return engine;
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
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
