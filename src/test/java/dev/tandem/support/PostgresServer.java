package dev.tandem.support;

import java.util.List;
import org.testcontainers.DockerClientFactory;

/** A real server on a port of its own. Over TCP it asks every role for its password. */
public interface PostgresServer extends AutoCloseable {
    String SUPERUSER = "postgres";
    String PASSWORD = "local-only";
    List<String> FOR_CAPTURE = List.of("wal_level=logical", "max_replication_slots=32", "max_wal_senders=32");

    /** The major version that the property {@code postgres.version} asks for, or the empty string. */
    static String wantedVersion() {
        return System.getProperty("postgres.version", "");
    }

    static PostgresServer start(List<String> settings) {
        return DockerClientFactory.instance().isDockerAvailable()
                ? new ContainerServer(settings)
                : new LocalServer(settings);
    }

    String host();

    int port();

    /** The command line that runs a client program, such as psql, against this server. */
    List<String> client(String program);

    @Override
    void close();
}
