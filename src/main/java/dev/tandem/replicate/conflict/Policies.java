package dev.tandem.replicate.conflict;

import dev.tandem.config.ConflictPolicy;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The conflict policy of each table. May be called from any thread. */
public final class Policies {
    /** A source may make a new shape for each transaction. */
    private static final int MOST_SHAPES = 10_000;

    private final Function<TableName, ConflictPolicy> settings;
    private final Map<TableName, ConflictPolicy> byName = new ConcurrentHashMap<>();
    private final Map<TableShape, Optional<Counters>> byShape = new ConcurrentHashMap<>();

    public Policies(Function<TableName, ConflictPolicy> settings) {
        this.settings = settings;
    }

    public ConflictPolicy of(TableName table) {
        return byName.computeIfAbsent(table, settings);
    }

    public Optional<Counters> counters(TableShape table) {
        if (byShape.size() > MOST_SHAPES) {
            byShape.clear();
        }
        return byShape.computeIfAbsent(table, shape -> Counters.of(shape, of(shape.name())));
    }
}
