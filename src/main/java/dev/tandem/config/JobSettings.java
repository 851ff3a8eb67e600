package dev.tandem.config;

import dev.tandem.model.InfoSettings;
import dev.tandem.model.TandemException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One replicate job. */
public record JobSettings(
        String name,
        NodeSettings source,
        NodeSettings target,
        boolean bidirectional,
        boolean forwardDdl,
        boolean compareDdl,
        TableSelection tables,
        InitialCopy initialCopy,
        Map<String, String> roleMap,
        int copyWorkers,
        Duration conflictRetention,
        DdlSettings ddl,
        InfoSettings info,
        ValueSettings values) {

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
        return "source %s, target %s, bidirectional %s, tables %s, exclude-tables %s"
                .formatted(
                        withCapture(source),
                        withCapture(target),
                        bidirectional,
                        new TreeSet<>(tables.included()),
                        new TreeSet<>(tables.excluded()));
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
