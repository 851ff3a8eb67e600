package dev.tandem.connector.hive;

import dev.tandem.config.ObjectSettings;
import dev.tandem.config.SchemaHandling;
import dev.tandem.model.Attribute;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Target;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What dynamic schema handling may do to a Hive table. */
record HiveRules(String node, SchemaHandling handling, Consumer<String> notes) {
    void check(Target target) {
        ObjectSettings.HiveLayout layout = target.settings().layout();
        boolean recreates = handling == SchemaHandling.DROP_AND_RECREATE;
        boolean partitioned = target.old().isEmpty()
                ? !layout.partitionedBy().isEmpty() && !recreates
                : target.old().get(0).has(Attribute.PARTITION_BY);
        if (partitioned && handling != SchemaHandling.ASYNCHRONOUS) {
            throw refusal(
                    target,
                    "is partitioned, so it cannot have dynamic schema handling (" + handling.label()
                            + "); use asynchronous");
        } else if (handling == SchemaHandling.ALTER_AND_APPLY && !layout.path().isEmpty()) {
            throw refusal(target, "has a path, which alter-and-apply does not allow; remove path");
        }
        Stream.concat(layout.partitionedBy().stream(), layout.clusteredBy().stream())
                .filter(name -> target.columns().stream()
                        .noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw refusal(target, "has no column " + name + "; correct partitioned-by or clustered-by");
                });
        if (target.fate() == Target.Fate.RECREATE) {
            notes.accept(
                    target.name()
                            + " is made anew as a plain table: any buckets, location, table properties and external storage are lost");
        } else if (!layoutOf(target).equals(layout)) {
            notes.accept(target.name()
                    + " is made as a plain table, without partitions and buckets, because of drop-and-recreate");
        }
    }

    private TandemException refusal(Target target, String problem) {
        return TandemException.refused("HIVE_RULE", node + ": " + target.name() + " " + problem);
    }

    ObjectSettings.HiveLayout layoutOf(Target target) {
        ObjectSettings.HiveLayout layout = target.settings().layout();
        return handling != SchemaHandling.DROP_AND_RECREATE
                ? layout
                : new ObjectSettings.HiveLayout(
                        target.fate() == Target.Fate.RECREATE ? "" : layout.path(), List.of(), List.of(), 0);
    }
}
