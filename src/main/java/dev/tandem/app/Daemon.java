package dev.tandem.app;

import dev.tandem.config.Settings;
import dev.tandem.job.DataDirectory;
import dev.tandem.job.Jobs;
import dev.tandem.model.TandemException;
import dev.tandem.web.ConflictsController;
import dev.tandem.web.DataController;
import dev.tandem.web.DdlController;
import dev.tandem.web.DefinitionsController;
import dev.tandem.web.JobMetrics;
import dev.tandem.web.JobsController;
import dev.tandem.web.JobsHealth;
import dev.tandem.web.Problems;
import dev.tandem.web.RecoveryController;
import dev.tandem.web.TokenFilter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.channels.FileLock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;

/** Runs the jobs, and the HTTP server beside them. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
    JobsController.class,
    DefinitionsController.class,
    DdlController.class,
    ConflictsController.class,
    RecoveryController.class,
    DataController.class,
    Problems.class,
    JobsHealth.class,
    JobMetrics.class
})
final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private Daemon() {}

    static void run(Settings settings) {
        DataDirectory data = new DataDirectory(settings.dataDir());
        InetAddress address = resolve(settings.http().address());
        Jobs jobs = new Jobs(settings);
        try (FileLock lock = data.claim()) {
            requireFreePort(address, settings.http().port());
            // Before Spring, which takes seconds to start.
            jobs.startAll();
            ConfigurableApplicationContext context = serve(settings, jobs, new TokenFilter(data.token()));
            URI api = new URI(
                    "http",
                    null,
                    (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress(),
                    context.getEnvironment().getRequiredProperty("local.server.port", Integer.class),
                    null,
                    null,
                    null);
            data.announce(api);
            LOG.info("Listening on {}", api);
            CompletableFuture<Boolean> ending = new CompletableFuture<>();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                jobs.close();
                context.close();
                ending.complete(lock.isValid());
            }));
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

    private static ConfigurableApplicationContext serve(Settings settings, Jobs jobs, TokenFilter tokenFilter) {
        // logback.xml holds for every verb, so Spring must not set logging up again.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        SpringApplication application = new SpringApplication(Daemon.class);
        application.setRegisterShutdownHook(false);
        application.addInitializers(context -> {
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            "tandem.yml",
                            Map.of(
                                    "server.address",
                                    settings.http().address(),
                                    "server.port",
                                    settings.http().port())));

            context.getBeanFactory().registerSingleton("jobs", jobs);
            context.getBeanFactory().registerSingleton("tokenFilter", tokenFilter);
        });
        return application.run("--spring.config.location=classpath:daemon.properties");
    }
}
