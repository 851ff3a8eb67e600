package dev.tandem.web;

import dev.tandem.config.JobDefinition;
import dev.tandem.copy.RunReport;
import dev.tandem.job.JobOperations;
import dev.tandem.job.Operations;
import dev.tandem.job.Outcome;
import dev.tandem.model.TandemException;
import dev.tandem.schema.compare.DdlReport;
import io.swagger.v3.oas.annotations.Operation;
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

/** {@link JobOperations} over HTTP. A job's file is the request's body. */
@RestController
@RequestMapping("/api/v1")
public final class DefinitionsController {
    private final JobOperations operations;

    public DefinitionsController(Operations operations) {
        this.operations = operations.jobs();
    }

    /** A body that is sent as a form would be taken apart into parameters. */
    @Operation(summary = "Create, move or edit a job, by its name or with its file as the body")
    @PostMapping(path = "/jobs/{verb:create|move|edit}", consumes = "!application/x-www-form-urlencoded")
    public Outcome define(
            @PathVariable String verb,
            InputStream body,
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(defaultValue = "job") String file)
            throws IOException {
        JobDefinition.Given given = JobDefinition.Given.read(name, file, body);
        if (name == null && given.isEmpty()) {
            throw TandemException.refused("BAD_REQUEST", "give a job's name, or its file as the body");
        }
        JobOperations.Request request = new JobOperations.Request(name, given.isEmpty() ? null : given);
        return switch (verb) {
            case "create" -> operations.create(request);
            case "move" -> operations.move(request);
            default -> operations.edit(request);
        };
    }

    @Operation(summary = "Forget a job and its runs")
    @DeleteMapping("/jobs/{job}")
    public List<String> delete(@PathVariable String job, @RequestParam(defaultValue = "false") boolean force) {
        return operations.delete(job, force);
    }

    @Operation(summary = "List a copy or compare job's runs")
    @GetMapping("/jobs/{job}/runs")
    public List<RunReport> runs(@PathVariable String job, @RequestParam(defaultValue = "10") int limit) {
        return operations.runs(job, limit);
    }

    @Operation(summary = "Compare the definitions of a job's tables")
    @GetMapping("/jobs/{job}/compare/ddl")
    public DdlReport compareDdl(@PathVariable String job) {
        return operations.compareDdl(job);
    }
}
