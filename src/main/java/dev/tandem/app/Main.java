package dev.tandem.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.cli.TandemCommand;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The entry point. Only {@code run} starts Spring, so that the other verbs answer quickly. */
public final class Main {
    /** Held here because the JDK forgets a logger's level once nothing refers to it. */
    private static final Logger DRIVERS = Logger.getLogger("org.postgresql");

    private static final String INFO_ECHO = "tandem.info-echo";

    private Main() {}

    public static void main(String[] arguments) {
        // The driver logs URLs that it cannot read, and a URL can hold a password.
        DRIVERS.setLevel(Level.OFF);
        // Only the daemon logs what it writes to an info file: any other verb prints its result.
        System.setProperty(INFO_ECHO, "OFF");
        System.exit(new TandemCommand(
                        System.getenv(),
                        file -> {
                            System.clearProperty(INFO_ECHO);
                            Daemon.run(file);
                        },
                        System.in,
                        writer(System.out),
                        writer(System.err))
                .execute(arguments));
    }

    private static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(stream, true, UTF_8);
    }
}
