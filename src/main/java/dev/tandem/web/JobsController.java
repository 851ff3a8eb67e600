package dev.tandem.web;

import dev.tandem.config.Durations;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Operations;
import dev.tandem.job.Teardown;
import dev.tandem.job.WaitResult;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.Resync;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** {@link Operations} over HTTP. */
@RestController
@RequestMapping("/api/v1")
public final class JobsController {
    private final Operations operations;

    public JobsController(Operations operations) {
        this.operations = operations;
    }

    @GetMapping("/jobs")
    public List<JobStatus> jobs() {
        return operations.status();
    }

    @GetMapping("/jobs/{job}")
    public JobStatus job(@PathVariable String job) {
        return operations.status(job);
    }

    @PostMapping("/jobs/{job}/wait")
    public WaitResult await(@PathVariable String job, @RequestParam(defaultValue = "60s") String timeout) {
        return operations.await(job, timeout(timeout));
    }

    static Duration timeout(String given) {
        return Durations.parse(given)
                .orElseThrow(() -> TandemException.refused(
                        "BAD_REQUEST", "timeout must be a length of time such as 500ms, 60s or 5m"));
    }

    @PostMapping("/jobs/{job}/start")
    public JobStatus start(@PathVariable String job) {
        return operations.start(job);
    }

    @PostMapping("/jobs/{job}/restart")
    public JobStatus restart(@PathVariable String job) {
        return operations.restart(job);
    }

    @PostMapping("/jobs/{job}/stop")
    public JobStatus stop(@PathVariable String job) {
        return operations.stop(job);
    }

    @PostMapping("/jobs/{job}/resync")
    public Resync.Started resync(
            @PathVariable String job,
            @RequestParam(required = false) @Nullable String table,
            @RequestParam(required = false) @Nullable String from) {
        return operations.resync(job, table, from);
    }

    @PostMapping("/teardown")
    public List<Teardown.Step> teardown(
            @RequestParam(required = false) @Nullable String job,
            @RequestParam(defaultValue = "false") boolean execute) {
        return operations.teardown(job, execute);
    }
}
