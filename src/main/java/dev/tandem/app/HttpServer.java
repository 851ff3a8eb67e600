package dev.tandem.app;

import dev.tandem.config.HttpSettings;
import dev.tandem.job.Jobs;
import dev.tandem.web.Callers;
import dev.tandem.web.ConflictsController;
import dev.tandem.web.DaemonController;
import dev.tandem.web.DataController;
import dev.tandem.web.DdlController;
import dev.tandem.web.DefinitionsController;
import dev.tandem.web.JobMetrics;
import dev.tandem.web.JobsController;
import dev.tandem.web.JobsHealth;
import dev.tandem.web.Problems;
import dev.tandem.web.RecoveryController;
import dev.tandem.web.Relay;
import dev.tandem.web.ScriptsController;
import dev.tandem.web.Security;
import java.util.List;
import java.util.Map;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.web.WebEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementContextAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.health.autoconfigure.actuate.endpoint.AvailabilityProbesAutoConfiguration;
import org.springframework.boot.health.autoconfigure.actuate.endpoint.HealthEndpointAutoConfiguration;
import org.springframework.boot.health.autoconfigure.contributor.HealthContributorAutoConfiguration;
import org.springframework.boot.health.autoconfigure.registry.HealthContributorRegistryAutoConfiguration;
import org.springframework.boot.http.converter.autoconfigure.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.jvm.JvmMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.system.SystemMetricsAutoConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.actuate.endpoint.web.WebMvcHealthEndpointExtensionAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;

/** The API, the console, health and metrics. Only the parts of Spring Boot that they need are named, since a takeover may wait for a start. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    TomcatServletWebServerAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    ErrorMvcAutoConfiguration.class,
    JacksonAutoConfiguration.class,
    HttpMessageConvertersAutoConfiguration.class,
    ApplicationAvailabilityAutoConfiguration.class,
    EndpointAutoConfiguration.class,
    WebEndpointAutoConfiguration.class,
    ManagementContextAutoConfiguration.class,
    HealthContributorAutoConfiguration.class,
    HealthContributorRegistryAutoConfiguration.class,
    HealthEndpointAutoConfiguration.class,
    AvailabilityProbesAutoConfiguration.class,
    WebMvcHealthEndpointExtensionAutoConfiguration.class,
    MetricsAutoConfiguration.class,
    JvmMetricsAutoConfiguration.class,
    SystemMetricsAutoConfiguration.class,
    PrometheusMetricsExportAutoConfiguration.class
})
@Import({
    JobsController.class,
    DefinitionsController.class,
    DdlController.class,
    ScriptsController.class,
    ConflictsController.class,
    RecoveryController.class,
    DataController.class,
    DaemonController.class,
    Problems.class,
    JobsHealth.class,
    JobMetrics.class
})
final class HttpServer {
    private HttpServer() {}

    /** {@code more} is for the test that writes the API's description. */
    static ConfigurableApplicationContext start(Jobs jobs, String localToken, Class<?>... more) {
        // logback.xml holds for every verb, so Spring must not set logging up again.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        SpringApplication application = new SpringApplication(HttpServer.class);
        application.addPrimarySources(List.of(more));
        application.setRegisterShutdownHook(false);
        HttpSettings http = jobs.settings().http();
        Relay relay = new Relay(jobs.peers());
        // A filter that is a bean would also be put in front of the security chain.
        FilterRegistrationBean<Relay> onlyInChain = new FilterRegistrationBean<>(relay);
        onlyInChain.setEnabled(false);
        application.addInitializers(context -> {
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            "tandem.yml", Map.of("server.address", http.address(), "server.port", http.port())));
            Map.of(
                            "jobs",
                            jobs,
                            "relay",
                            relay,
                            "onlyInChain",
                            onlyInChain,
                            "security",
                            Security.filter(new Callers(jobs, localToken), relay))
                    .forEach(context.getBeanFactory()::registerSingleton);
        });
        return application.run("--spring.config.location=classpath:daemon.properties");
    }
}
