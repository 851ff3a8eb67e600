package dev.tandem.config;

import java.time.Duration;
import java.util.Map;
import java.util.TreeSet;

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
        Duration conflictRetention) {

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
                        source,
                        target,
                        bidirectional,
                        new TreeSet<>(tables.included()),
                        new TreeSet<>(tables.excluded()));
    }
}
