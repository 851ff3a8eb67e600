package dev.tandem.web;

import dev.tandem.job.Operations;
import dev.tandem.job.Recovery;
import io.swagger.v3.oas.annotations.Operation;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** {@link Recovery} over HTTP. */
@RestController
@RequestMapping("/api/v1/jobs/{job}")
public final class RecoveryController {
    private final Recovery operations;

    public RecoveryController(Operations operations) {
        this.operations = operations.recovery();
    }

    @Operation(summary = "Let go of the nodes' logs")
    @PostMapping("/detach")
    public Recovery.Detached detach(@PathVariable String job) {
        return operations.detach(job);
    }

    @Operation(summary = "Bring a detached job back; a preview unless execute is true")
    @PostMapping("/rejoin")
    public Recovery.Rejoined rejoin(
            @PathVariable String job,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(defaultValue = "false") boolean execute) {
        return operations.rejoin(job, from, execute);
    }

    @Operation(summary = "Turn a one-way job around")
    @PostMapping("/switchover")
    public Recovery.SwitchedOver switchover(
            @PathVariable String job,
            @RequestParam(defaultValue = "3s") String quiet,
            @RequestParam(defaultValue = "60s") String timeout) {
        return operations.switchover(job, JobsController.timeout(quiet), JobsController.timeout(timeout));
    }
}
