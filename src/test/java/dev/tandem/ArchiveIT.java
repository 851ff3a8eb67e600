package dev.tandem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.Command;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, unpacked outside the checkout into a path with spaces, and called through a link. */
class ArchiveIT {
    @TempDir
    static Path outside;

    private static Path home;
    private static Path cache;

    @BeforeAll
    static void unpack() throws IOException {
        home = Files.createDirectory(outside.resolve("my programs"));
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(Path.of("target"), "tandem-*.tar.gz")) {
            Command.run(List.of(
                            "tar",
                            "-xzf",
                            archives.iterator().next().toString(),
                            "-C",
                            home.toString(),
                            "--strip-components=1"))
                    .orThrow();
        }
        Files.createSymbolicLink(outside.resolve("tandem"), home.resolve("bin/tandem"));
        cache = Files.setPosixFilePermissions(
                Files.createDirectory(outside.resolve("cache")), PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    private static ProcessBuilder launcher(Map<String, String> environment, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(outside.resolve("tandem").toString()), Stream.of(arguments))
                        .toList());
        builder.environment()
                .putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "XDG_CACHE_HOME", cache.toString()));
        builder.environment().putAll(environment);
        return builder.directory(outside.toFile());
    }

    @Test
    void replicatesUntilItIsToldToEnd() throws IOException {
        try (TwoDatabases nodes = TwoDatabases.create()) {
            nodes.east().run("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
            Tandem tandem = nodes.tandem().twoWay(nodes.east(), nodes.west());
            tandem.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
            Process daemon = launcher(
                            tandem.environment(),
                            "run",
                            "-c",
                            tandem.configuration().toString())
                    .redirectErrorStream(true)
                    .redirectOutput(tandem.configuration().resolveSibling("log").toFile())
                    .start();
            try {
                tandem.catchUp();
                nodes.west().run("INSERT INTO t VALUES (2)");
                tandem.catchUp();
                nodes.both()
                        .forEach(node ->
                                assertThat(node.run("SELECT sum(id) FROM t")).isEqualTo("3"));
                daemon.destroy();
                assertThat(daemon.onExit().join().exitValue()).isEqualTo(143);
            } finally {
                daemon.destroyForcibly();
            }
        }
    }

    @Test
    void keepsNoClassesWhereStrangersMayWrite() {
        assertThat(Command.run(launcher(Map.of(), "--help"), "").orThrow()).contains("Usage: tandem");
        assertThat(cache).isEmptyDirectory();
    }

    @Test
    void namesAMissingOrOldJava() throws IOException {
        Path jdk = outside.resolve("jdk");
        ProcessBuilder help = launcher(Map.of("JAVA_HOME", jdk.toString()), "--help");
        assertThat(Command.run(help, "").err()).startsWith("NO_JAVA: " + jdk);
        Files.createFile(Files.createDirectories(jdk.resolve("bin")).resolve("java"))
                .toFile()
                .setExecutable(true);
        Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");
        assertThat(Command.run(help, "").err()).startsWith("OLD_JAVA: " + jdk);
    }

    @Test
    void bringsWhatTheManualInstalls() {
        Stream.of("LICENSE", "docs/install.md", "config/tandem.yml", "systemd/tandem.service")
                .forEach(file -> assertThat(home.resolve(file)).isNotEmptyFile());
        assertThat(home.resolve("completion/tandem.bash")).content().contains("--partition");
    }
}
