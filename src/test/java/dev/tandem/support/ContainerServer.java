package dev.tandem.support;

import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** A server from the official image, where a Docker engine answers. */
final class ContainerServer implements PostgresServer {
    private static final int PORT = 5432;

    private final GenericContainer<?> container;

    ContainerServer(List<String> settings) {
        container = new GenericContainer<>(
                "postgres:" + (PostgresServer.wantedVersion().isEmpty() ? "18" : PostgresServer.wantedVersion()));
        container
                .withEnv("POSTGRES_PASSWORD", PASSWORD)
                .withExposedPorts(PORT)
                .withCommand(
                        Stream.concat(Stream.of("postgres"), settings.stream().map(setting -> "--" + setting))
                                .toArray(String[]::new))
                // The image starts the server once to set it up, and then again.
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*\\s", 2))
                .start();
    }

    @Override
    public String host() {
        return container.getHost();
    }

    @Override
    public int port() {
        return container.getMappedPort(PORT);
    }

    @Override
    public List<String> client(String program) {
        return List.of("docker", "exec", "--interactive", container.getContainerId(), program, "--username", SUPERUSER);
    }

    @Override
    public void close() {
        container.stop();
    }
}
