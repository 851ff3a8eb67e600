package dev.tandem.web;

import dev.tandem.config.Times;
import dev.tandem.ddl.text.ScriptText;
import dev.tandem.info.InfoLine;
import dev.tandem.job.DdlHistory;
import dev.tandem.job.DdlOperations;
import dev.tandem.job.Operations;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.RecordView;
import dev.tandem.model.TandemException;
import dev.tandem.pipeline.Decision;
import dev.tandem.pipeline.ScriptRun;
import io.swagger.v3.oas.annotations.Operation;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** {@link DdlOperations} over HTTP. */
@RestController
@RequestMapping("/api/v1/jobs/{job}")
public final class DdlController {
    private final DdlOperations operations;

    public DdlController(Operations operations) {
        this.operations = operations.ddl();
    }

    @Operation(summary = "List the DDL events that are held, wait or have failed")
    @GetMapping("/ddl/events")
    public List<RecordView> open(@PathVariable String job) {
        return operations.open(job);
    }

    @Operation(summary = "Approve, retry or skip DDL events")
    @PostMapping("/ddl/{verb:approve|retry|skip}")
    public List<RecordView> decide(
            @PathVariable String job,
            @PathVariable String verb,
            @RequestParam(defaultValue = "") List<String> id,
            @RequestParam(defaultValue = "false") boolean all) {
        if (id.isEmpty() != all) {
            throw TandemException.refused("BAD_REQUEST", "name the events with id, or give all=true");
        }
        return operations.decide(job, Decision.valueOf(verb.toUpperCase(Locale.ROOT)), id);
    }

    @Operation(summary = "List past DDL events, and a table's versions")
    @GetMapping("/ddl/history")
    public DdlHistory.Report history(
            @PathVariable String job,
            @RequestParam(required = false) @Nullable String table,
            @RequestParam(defaultValue = "1000") int limit) {
        return operations.history(job, table, limit);
    }

    @Operation(summary = "Show a table's definition at a time")
    @GetMapping("/ddl/table")
    public DdlHistory.Definition table(
            @PathVariable String job,
            @RequestParam String table,
            @RequestParam(defaultValue = "now") String at,
            @RequestParam(required = false) @Nullable String node) {
        return operations.table(job, table, Times.parse(at), node);
    }

    /** A body that is sent as a form would be taken apart into parameters, and leave no script. */
    @Operation(summary = "Run a script through the job's policy and exits")
    @PostMapping(
            path = "/ddl/apply",
            consumes = {"text/plain", "application/sql", "application/octet-stream"})
    public ScriptRun.Report apply(
            @PathVariable String job,
            InputStream body,
            @RequestParam(defaultValue = "script") String name,
            @RequestParam(required = false) @Nullable String dialect,
            @RequestParam(required = false) @Nullable String node,
            @RequestParam(name = DefaultRule.PARAMETER, required = false) @Nullable String defaults) {
        return operations.apply(
                job,
                new ScriptRun.Script(
                        name,
                        ScriptText.read(body, name),
                        dialect == null ? null : Dialect.named(dialect),
                        defaults == null ? null : DefaultRule.of(defaults)),
                node);
    }

    @Operation(summary = "List the newest info entries")
    @GetMapping("/info")
    public List<InfoLine> info(
            @PathVariable String job,
            @RequestParam(required = false) @Nullable String code,
            @RequestParam(defaultValue = "100") int limit) {
        return operations.info(job, code, limit);
    }
}
