package dev.tandem.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tandem.model.InfoSettings;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job. What its kind has no use for has its default. */
public record JobSettings(
        String name,
        Kind kind,
        NodeSettings source,
        NodeSettings target,
        boolean bidirectional,
        boolean forwardDdl,
        TableSelection tables,
        Scopes scopes,
        SchemaHandling schemaHandling,
        @Nullable Schedule schedule,
        InitialCopy initialCopy,
        Map<String, String> roleMap,
        int copyWorkers,
        Duration conflictRetention,
        Budgets budgets,
        DdlSettings ddl,
        InfoSettings info,
        ValueSettings values,
        CompareSettings compare,
        @Nullable CopyShare share) {

    public enum Kind {
        REPLICATE,
        COPY,
        COMPARE;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What the first start does with a target table. */
    public enum InitialCopy {
        /** Copy into empty tables, and refuse to start if one has rows. */
        EMPTY_ONLY,
        NONE,
        MERGE,
        REPLACE
    }

    /** The settings that the state on the nodes is only valid for. */
    public String definition() {
        return "source %s, target %s, bidirectional %s"
                        .formatted(withCapture(source), withCapture(target), bidirectional)
                + scopes.mapping();
    }

    /** Changes when the job is edited in a way that bears on its tables or its runs. */
    public String fingerprint() {
        return UUID.nameUUIDFromBytes(String.join(
                                " ",
                                definition(),
                                tables.toString(),
                                scopes.toString(),
                                schemaHandling.label(),
                                String.valueOf(schedule))
                        .getBytes(UTF_8))
                .toString();
    }

    public boolean replicates() {
        return kind == Kind.REPLICATE;
    }

    /** Where no scope says, only the copy of a whole schema goes without. */
    public boolean comparesDdl(TableName table) {
        return scopes.comparesDdl(table, kind != Kind.COPY || tables.names(table));
    }

    /** Whether a column that only the target has is one that the source is about to get. */
    public boolean expectsNewerColumns() {
        return bidirectional && forwardDdl && !scopes.excludesColumns();
    }

    /** Whether a resync adds the columns and keys that the target lacks. */
    public boolean mendsStructure() {
        return forwardDdl && !schemaHandling.leavesColumnsOut();
    }

    public JobSettings selecting(TableSelection other) {
        return with(source, target, other, roleMap, share);
    }

    /** One share of this job, under the share's name. */
    public JobSettings sharedAs(CopyShare one) {
        if (kind != Kind.COPY) {
            throw TandemException.refused(
                    "BAD_USAGE",
                    "job " + name
                            + " is no copy job, so it has no shares here; 'tandem compare data' has a --partition of its own");
        }
        return with(source, target, tables, roleMap, one);
    }

    /** The job that this is a share of, without its schedule. */
    public JobSettings whole() {
        return with(source, target, tables, roleMap, null);
    }

    /** The name that all shares of a job have in common. */
    public String wholeName() {
        return share == null ? name : share.job();
    }

    /** The same job after a switchover. */
    public JobSettings reversed() {
        return with(
                target,
                source,
                tables,
                roleMap.entrySet().stream()
                        .collect(Collectors.toUnmodifiableMap(
                                Map.Entry::getValue, Map.Entry::getKey, (one, other) -> one)),
                share);
    }

    private JobSettings with(
            NodeSettings from,
            NodeSettings to,
            TableSelection selection,
            Map<String, String> roles,
            @Nullable CopyShare one) {
        return new JobSettings(
                one == null ? wholeName() : one.name(),
                kind,
                from,
                to,
                bidirectional,
                forwardDdl,
                selection,
                scopes,
                schemaHandling,
                one == null ? schedule : null,
                initialCopy,
                roles,
                copyWorkers,
                conflictRetention,
                budgets,
                ddl,
                info,
                values,
                compare,
                one);
    }

    /** Each way of reading a log has positions of its own. */
    private static String withCapture(NodeSettings node) {
        return node + (node.debezium() == null ? "" : " (capture: debezium)");
    }

    /** The job's node of this name; without a name, its source. */
    public NodeSettings node(@Nullable String wanted) {
        return Stream.of(source, target)
                .filter(node -> wanted == null || node.name().equals(wanted))
                .findFirst()
                .orElseThrow(() -> TandemException.refused(
                        "UNKNOWN_NODE",
                        "job " + name + " has no node " + wanted + "; use " + source + " or " + target));
    }
}
