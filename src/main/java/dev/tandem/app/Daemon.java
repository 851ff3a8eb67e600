package dev.tandem.app;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.Settings;
import dev.tandem.config.SettingsFile;
import dev.tandem.job.DataDirectory;
import dev.tandem.job.Jobs;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.channels.FileLock;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the jobs, and the HTTP server beside them. */
final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private Daemon() {}

    static void run(SettingsFile file) {
        Settings settings = file.settings();
        if (file.logsJson()) {
            JsonLog.turnOn();
        }
        DataDirectory data = new DataDirectory(settings.dataDir());
        InetAddress address = resolve(settings.http().address());
        Jobs jobs = new Jobs(settings);
        try (FileLock lock = data.claim()) {
            requireFreePort(address, settings.http().port());
            Reloads reloads = new Reloads(jobs, file.path());
            reloads.onHangUp();
            // The jobs start before Spring does, which takes seconds, and must end well from then on.
            CompletableFuture<Boolean> ending = new CompletableFuture<>();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                jobs.close();
                ending.complete(lock.isValid());
            }));
            jobs.startAll();
            int port = HttpServer.start(jobs, data.token())
                    .getEnvironment()
                    .getRequiredProperty("local.server.port", Integer.class);
            URI api = url(address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address, port);
            advertise(jobs, address, port);
            if (file.isWatched()) {
                reloads.onChange();
            }
            data.announce(api);
            LOG.info("Listening on {}", api);
            ending.join();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A daemon that is about to give up must not leave a replication slot behind. */
    private static void requireFreePort(InetAddress address, int port) {
        try {
            new ServerSocket(port, 1, address).close();
        } catch (IOException e) {
            throw TandemException.refused(
                    "HTTP_ADDRESS",
                    "cannot listen on %s port %d (%s); free it, or change http.address or http.port"
                            .formatted(address.getHostAddress(), port, e.getMessage()));
        }
    }

    private static InetAddress resolve(String address) {
        try {
            return InetAddress.getByName(address);
        } catch (UnknownHostException e) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "http.address " + address
                            + " is no known address; use 127.0.0.1, or another address of this machine");
        }
    }

    private static URI url(InetAddress address, int port) throws URISyntaxException {
        return new URI("http", null, address.getHostAddress(), port, null, null, null);
    }

    private static void advertise(Jobs jobs, InetAddress listening, int port) throws URISyntaxException {
        InetAddress machine;
        try {
            machine = InetAddress.getLocalHost();
        } catch (UnknownHostException e) {
            machine = InetAddress.getLoopbackAddress();
        }
        jobs.peers()
                .advertise(
                        machine.getHostName(),
                        requireNonNullElse(
                                jobs.settings().http().advertised(),
                                url(listening.isAnyLocalAddress() ? machine : listening, port)));
    }
}
