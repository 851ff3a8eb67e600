package dev.tandem.web;

import dev.tandem.config.Durations;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Operations;
import dev.tandem.job.Teardown;
import dev.tandem.job.WaitResult;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.Resync;
import io.swagger.v3.oas.annotations.Operation;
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

    private final Relay relay;

    public JobsController(Operations operations, Relay relay) {
        this.relay = relay;
        this.operations = operations;
    }

    @Operation(summary = "List all jobs with their state, lag and tables")
    @GetMapping("/jobs")
    public List<JobStatus> jobs() {
        return relay.fromOwners(operations.status());
    }

    @Operation(summary = "Show one job")
    @GetMapping("/jobs/{job}")
    public JobStatus job(@PathVariable String job) {
        return relay.fromOwners(List.of(operations.status(job))).get(0);
    }

    @Operation(summary = "Wait until all that was committed before now is applied, or a run has ended")
    @PostMapping("/jobs/{job}/wait")
    public WaitResult await(@PathVariable String job, @RequestParam(defaultValue = "60s") String timeout) {
        return operations.await(job, timeout(timeout));
    }

    static Duration timeout(String given) {
        return Durations.parse(given)
                .orElseThrow(() -> TandemException.refused(
                        "BAD_REQUEST", "timeout must be a length of time such as 500ms, 60s or 5m"));
    }

    @Operation(summary = "Start a job")
    @PostMapping("/jobs/{job}/start")
    public JobStatus start(@PathVariable String job) {
        return operations.start(job);
    }

    @Operation(summary = "Resume a copy, or stop and start a replicate job")
    @PostMapping("/jobs/{job}/restart")
    public JobStatus restart(@PathVariable String job) {
        return operations.restart(job);
    }

    @Operation(summary = "Stop a job and its schedule")
    @PostMapping("/jobs/{job}/stop")
    public JobStatus stop(@PathVariable String job) {
        return operations.stop(job);
    }

    @Operation(summary = "Pause the direction from a node, or both")
    @PostMapping("/jobs/{job}/pause")
    public JobStatus pause(@PathVariable String job, @RequestParam(required = false) @Nullable String from) {
        return operations.pause(job, from, true);
    }

    @Operation(summary = "Resume the direction from a node, or both")
    @PostMapping("/jobs/{job}/resume")
    public JobStatus resume(@PathVariable String job, @RequestParam(required = false) @Nullable String from) {
        return operations.pause(job, from, false);
    }

    @Operation(summary = "Copy a table again, or all of them")
    @PostMapping("/jobs/{job}/resync")
    public Resync.Started resync(
            @PathVariable String job,
            @RequestParam(required = false) @Nullable String table,
            @RequestParam(required = false) @Nullable String from) {
        return operations.resync(job, table, from);
    }

    @Operation(summary = "Remove Tandem's objects from the nodes; a preview unless execute is true")
    @PostMapping("/teardown")
    public List<Teardown.Step> teardown(
            @RequestParam(required = false) @Nullable String job,
            @RequestParam(defaultValue = "false") boolean execute) {
        return operations.teardown(job, execute);
    }
}
