package dev.tandem.web;

import static java.util.Objects.requireNonNull;

import dev.tandem.job.Check;
import dev.tandem.job.Jobs;
import dev.tandem.job.Reloaded;
import dev.tandem.job.Version;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What concerns the daemon that is asked, and no single job. */
@RestController
@RequestMapping("/api/v1")
public final class DaemonController {
    /** {@code role} is viewer or operator. */
    public record Session(String name, String role, String daemon, String version) {}

    private final Jobs jobs;

    public DaemonController(Jobs jobs) {
        this.jobs = jobs;
    }

    @Operation(summary = "Whose token this is, and which daemon answers")
    @GetMapping("/me")
    public Session me() {
        Authentication user = requireNonNull(SecurityContextHolder.getContext().getAuthentication());
        return new Session(
                user.getName(),
                Callers.has(user, Callers.OPERATOR) ? Callers.OPERATOR : Callers.VIEWER,
                jobs.peers().self(),
                Version.current());
    }

    @Operation(summary = "Read the configuration file again, and restart the jobs that have changed")
    @PostMapping("/reload")
    public Reloaded reload() {
        return jobs.reload();
    }

    @Operation(summary = "List every unmet prerequisite with its fix")
    @GetMapping("/check")
    public Check.Report check() {
        return jobs.check();
    }

    @Hidden
    @GetMapping(path = "/openapi.json", produces = "application/json")
    public Resource description() {
        return new ClassPathResource("openapi.json");
    }
}
