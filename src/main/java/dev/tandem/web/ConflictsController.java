package dev.tandem.web;

import dev.tandem.job.ConflictOperations;
import dev.tandem.job.Operations;
import dev.tandem.model.Conflict;
import dev.tandem.model.TandemException;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** {@link ConflictOperations} over HTTP. */
@RestController
@RequestMapping("/api/v1/jobs/{job}/conflicts")
public final class ConflictsController {
    private final ConflictOperations operations;

    public ConflictsController(Operations operations) {
        this.operations = operations.conflicts();
    }

    @Operation(summary = "List parked rows, or with all the settled conflicts too")
    @GetMapping
    public List<Conflict> list(
            @PathVariable String job,
            @RequestParam(required = false) @Nullable String table,
            @RequestParam(defaultValue = "false") boolean all,
            @RequestParam(defaultValue = "100") int limit) {
        return operations.list(job, table, all, limit);
    }

    @Operation(summary = "Show a conflict record, and those that are decided with it")
    @GetMapping("/{id}")
    public List<Conflict> show(@PathVariable String job, @PathVariable String id) {
        return operations.show(job, id);
    }

    @Operation(summary = "Resolve parked rows for one node, or try them again")
    @PostMapping("/{verb:resolve|retry}")
    public List<ConflictOperations.Verdict> resolve(
            @PathVariable String job,
            @PathVariable String verb,
            @RequestParam(defaultValue = "") List<String> id,
            @RequestParam(defaultValue = "false") boolean all,
            @RequestParam(required = false) @Nullable String table,
            @RequestParam(required = false) @Nullable String keep) {
        if (id.isEmpty() != all) {
            throw TandemException.refused("BAD_REQUEST", "name the records with id, or give all=true");
        } else if (verb.equals("resolve") == (keep == null)) {
            throw TandemException.refused("BAD_REQUEST", "resolve needs keep, a node or later, and retry takes none");
        }
        return operations.resolve(job, id, table, keep);
    }
}
