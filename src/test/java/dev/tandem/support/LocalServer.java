package dev.tandem.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A server from Debian's or conda-forge's package, in a temporary directory. */
public final class LocalServer implements PostgresServer {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path bin;
    private final Path directory;
    private final int port;

    public LocalServer(List<String> settings) {
        this(settings, null, List.of());
    }

    /** One of another installation. */
    public LocalServer(List<String> settings, Path bin) {
        this(settings, null, List.of(), bin);
    }

    /** A copy of a running server on a port of its own, made by pg_basebackup with these options. */
    public LocalServer(List<String> settings, LocalServer original, List<String> options) {
        this(
                settings,
                original,
                options,
                Path.of(Command.run(List.of("scripts/postgres-bin", PostgresServer.wantedVersion()))
                        .orThrow()
                        .strip()));
    }

    private LocalServer(List<String> settings, LocalServer original, List<String> options, Path bin) {
        this.bin = bin;
        port = freePort();
        try {
            directory = Files.createTempDirectory("tandem-postgres");
            Files.writeString(directory.resolve("password"), PASSWORD);
            if (ROOT) {
                Command.run(List.of("chown", "-R", "nobody", directory.toString()))
                        .orThrow();
            }
            if (original == null) {
                asOwner(
                        "initdb",
                        "--username",
                        SUPERUSER,
                        "--pwfile",
                        "password",
                        "--auth-local",
                        "trust",
                        "--auth-host",
                        "scram-sha-256",
                        "--encoding",
                        "UTF8",
                        "--locale",
                        "C",
                        "--no-sync");
            } else {
                String from = "host=%s port=%d user=%s dbname=postgres"
                        .formatted(original.directory, original.port, SUPERUSER);
                asOwner(
                        "pg_basebackup",
                        Stream.concat(Stream.of("--checkpoint=fast", "--no-sync", "--dbname", from), options.stream())
                                .toArray(String[]::new));
            }
            List<String> lines = new ArrayList<>(List.of(
                    "port=" + port, "listen_addresses='127.0.0.1'", "unix_socket_directories='" + directory + "'"));
            lines.addAll(settings);
            Files.write(directory.resolve("data/postgresql.conf"), lines, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }

    /** Without a checkpoint, so the next start has to recover. */
    void kill() {
        asOwner("pg_ctl", "stop", "--mode", "immediate");
    }

    void start() {
        asOwner("pg_ctl", "start", "--wait", "--log", "log");
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void asOwner(String program, String... arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.addAll(List.of(
                bin.resolve(program).toString(),
                "--pgdata",
                directory.resolve("data").toString()));
        command.addAll(List.of(arguments));
        Command.run(new ProcessBuilder(command).directory(directory.toFile()), "")
                .orThrow();
    }

    @Override
    public String host() {
        return "127.0.0.1";
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public List<String> client(String program) {
        return List.of(
                bin.resolve(program).toString(),
                "--host",
                directory.toString(),
                "--port",
                Integer.toString(port),
                "--username",
                SUPERUSER);
    }

    @Override
    public void close() {
        kill();
        FileSystemUtils.deleteRecursively(directory.toFile());
    }
}
