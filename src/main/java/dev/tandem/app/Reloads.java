package dev.tandem.app;

import dev.tandem.job.Caller;
import dev.tandem.job.Jobs;
import dev.tandem.model.TandemException;
import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reloads the configuration on SIGHUP and, if the file asks for that, when it changes. */
final class Reloads {
    private static final Logger LOG = LoggerFactory.getLogger(Reloads.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

    private final Jobs jobs;
    private final Path file;
    private byte[] loaded;
    private byte[] seen;
    private String lastFailure = "";

    Reloads(Jobs jobs, Path file) {
        this.jobs = jobs;
        this.file = file;
        this.loaded = content();
        this.seen = loaded;
    }

    /** By reflection, since javac warns of the JDK's only way to a signal, and cannot be told not to. */
    void onHangUp() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Consumer<Object> reload = given -> reload("SIGHUP", true);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler,
                                    MethodHandles.publicLookup()
                                            .findVirtual(
                                                    Consumer.class,
                                                    "accept",
                                                    MethodType.methodType(void.class, Object.class))
                                            .bindTo(reload)));
        } catch (ReflectiveOperationException e) {
            LOG.warn("SIGHUP cannot be caught here; use 'tandem reload'", e);
        }
    }

    /** Kubernetes swaps a link above the file, which a watch on the file would miss. */
    void onChange() {
        new Timer("configuration", true)
                .schedule(
                        new TimerTask() {
                            @Override
                            public void run() {
                                look();
                            }
                        },
                        LOOK_EVERY.toMillis(),
                        LOOK_EVERY.toMillis());
    }

    /** Only what two looks have found is taken, so that a file that is half written is not. A failure is tried again. */
    private void look() {
        byte[] now = content();
        if (Arrays.equals(now, seen)
                && (!Arrays.equals(now, loaded) || jobs.hasReloadFailed())
                && reload("a change of the file", false)) {
            loaded = now;
        }
        seen = now;
    }

    private byte[] content() {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            // The reload says what is wrong with it.
            return new byte[0];
        }
    }

    private synchronized boolean reload(String cause, boolean asked) {
        Caller.become(cause);
        try {
            jobs.reload();
            lastFailure = "";
            return true;
        } catch (TandemException e) {
            if (asked || !e.getMessage().equals(lastFailure)) {
                LOG.error("The configuration stays as it was: {}", e.getMessage());
            }
            lastFailure = e.getMessage();
            return false;
        }
    }
}
