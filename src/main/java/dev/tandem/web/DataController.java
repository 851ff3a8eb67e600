package dev.tandem.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.config.JobDefinition;
import dev.tandem.job.DataOperations;
import dev.tandem.job.Operations;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** {@link DataOperations} over HTTP. A comparison's settings are the request's body. */
@RestController
@RequestMapping("/api/v1")
public final class DataController {
    private static final String NO_FORM = "!application/x-www-form-urlencoded";

    private final DataOperations operations;

    public DataController(Operations operations) {
        this.operations = operations.data();
    }

    private static String settings(InputStream body) throws IOException {
        return new String(JobDefinition.Given.read(null, "the request", body).content(), UTF_8);
    }

    @Operation(summary = "Begin a comparison of rows; the body has its settings")
    @PostMapping(path = "/jobs/{job}/compare/data", consumes = NO_FORM)
    public DataOperations.Task compare(
            @PathVariable String job, InputStream body, @RequestParam(defaultValue = "true") boolean resume)
            throws IOException {
        return operations.compare(job, settings(body), resume);
    }

    @Operation(summary = "Begin a sync; a preview unless execute is true")
    @PostMapping(path = "/jobs/{job}/sync", consumes = NO_FORM)
    public DataOperations.Task sync(
            @PathVariable String job,
            InputStream body,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(defaultValue = "false") boolean execute,
            @RequestParam(defaultValue = "false") boolean script)
            throws IOException {
        return operations.sync(job, settings(body), from, execute, script);
    }

    @Operation(summary = "List the comparisons and syncs that the daemon remembers")
    @GetMapping("/jobs/{job}/comparisons")
    public List<DataOperations.Task> recent(@PathVariable String job) {
        return operations.recent(job);
    }

    @Operation(summary = "Follow a comparison or a sync")
    @GetMapping("/comparisons/{id}")
    public DataOperations.Task await(@PathVariable String id, @RequestParam(defaultValue = "0s") String timeout) {
        return operations.await(id, JobsController.timeout(timeout));
    }

    @Operation(summary = "Stop a comparison or a sync")
    @DeleteMapping("/comparisons/{id}")
    public DataOperations.Task stop(@PathVariable String id) {
        return operations.stop(id);
    }

    @Operation(summary = "Fetch a sync's statements")
    @GetMapping("/comparisons/{id}/script")
    public void script(@PathVariable String id, HttpServletResponse response) throws IOException {
        operations.script(id, response.getOutputStream());
    }
}
