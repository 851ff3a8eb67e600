package dev.tandem.support;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A real HiveServer2 in a JVM of its own, with its tables in a temporary directory. */
public final class HiveServer implements AutoCloseable {
    private final Path jars =
            Path.of(Command.run(List.of("scripts/hive-bin")).orThrow().strip());
    private final Path directory = Files.createTempDirectory("tandem-hive");
    private final int port = LocalServer.freePort();
    private final URLClassLoader drivers;
    private final Process process;
    private final Connection connection;

    public HiveServer() throws IOException, ReflectiveOperationException {
        Files.writeString(directory.resolve("hive-site.xml"), settings());
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        Stream.of("net", "nio", "lang", "io", "util", "util.concurrent", "util.concurrent.atomic", "util.regex")
                .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "-cp",
                directory + ":" + Files.readString(jars.resolve("classpath")),
                "org.apache.hive.service.server.HiveServer2"));
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        drivers = new URLClassLoader(
                new java.net.URL[] {
                    driverFolder().toFile().listFiles()[0].toURI().toURL()
                },
                ClassLoader.getPlatformClassLoader());
        java.sql.Driver driver = (java.sql.Driver) drivers.loadClass("org.apache.hive.jdbc.HiveDriver")
                .getConstructor()
                .newInstance();
        connection = await().atMost(Duration.ofMinutes(3))
                .ignoreExceptions()
                .failFast(() -> !process.isAlive())
                .until(() -> driver.connect(url("default"), new Properties()), Objects::nonNull);
    }

    private String settings() {
        return """
                hive.server2.thrift.bind.host=127.0.0.1
                hive.server2.thrift.port=%d
                hive.server2.webui.port=-1
                hive.server2.enable.doAs=false
                hive.server2.materializedviews.registry.impl=DUMMY
                javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true
                datanucleus.schema.autoCreateAll=true
                hive.metastore.schema.verification=false
                hive.metastore.warehouse.dir=file://%2$s/warehouse
                hive.exec.scratchdir=%2$s/scratch
                hive.exec.local.scratchdir=%2$s/local
                hadoop.tmp.dir=%2$s/hadoop
                mapreduce.jobtracker.staging.root.dir=%2$s/staging
                fs.defaultFS=file:///
                hive.execution.engine=mr
                mapreduce.framework.name=local
                hive.exec.counters.pull.interval=20
                hive.exec.submit.local.task.via.child=false
                hive.notification.event.poll.interval=0
                hive.scheduled.queries.executor.enabled=false
                hive.stats.autogather=false
                hive.stats.column.autogather=false""".formatted(port, directory)
                .lines()
                .map(line -> "<property><name>%s</name><value>%s</value></property>"
                        .formatted((Object[]) line.split("=", 2)))
                .collect(joining("\n", "<configuration>", "</configuration>"));
    }

    public Path driverFolder() {
        return jars.resolve("driver");
    }

    /** The server can read and write here. */
    public Path directory() {
        return directory;
    }

    public String url(String database) {
        return "jdbc:hive2://127.0.0.1:" + port + "/" + database;
    }

    /** Runs statements that each end their line with a semicolon, and returns their rows with | between the columns. */
    public String run(String script) {
        List<String> lines = new ArrayList<>();
        try (java.sql.Statement statement = connection.createStatement()) {
            for (String sql : script.strip().split("(?m);$")) {
                if (statement.execute(sql)) {
                    for (ResultSet row = statement.getResultSet(); row.next(); ) {
                        StringJoiner line = new StringJoiner("|");
                        for (int place = 1; place <= row.getMetaData().getColumnCount(); place++) {
                            line.add(requireNonNullElse(row.getString(place), "NULL"));
                        }
                        lines.add(line.toString());
                    }
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return String.join("\n", lines);
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        drivers.close();
        FileSystemUtils.deleteRecursively(directory);
    }
}
