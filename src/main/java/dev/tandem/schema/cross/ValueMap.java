package dev.tandem.schema.cross;

import dev.tandem.config.ValueSettings;
import dev.tandem.model.Dates;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces the values that the other engine cannot hold, where the job has asked for that. */
public final class ValueMap {
    private static final Set<String> NOT_FINITE = Set.of("infinity", "-infinity", "Infinity", "-Infinity", "NaN");

    private final ValueSettings settings;
    private final TableShape table;
    private final boolean active;

    public ValueMap(ValueSettings settings, boolean crossesEngines, TableShape table) {
        this.settings = settings;
        this.table = table;
        this.active =
                crossesEngines && (settings.zeroDatesToNull() || settings.stripNul() || settings.infinityToNull());
    }

    public boolean isActive() {
        return active;
    }

    public List<RowChange> of(List<RowChange> changes) {
        return !active
                ? changes
                : changes.stream()
                        .map(change -> new RowChange(
                                table,
                                change.operation(),
                                change.before() == null ? null : of(change.before()),
                                change.after() == null ? null : of(change.after())))
                        .toList();
    }

    public Row of(Row row) {
        return !active
                ? row
                : row.mapped((place, value) ->
                        of(value, table.columns().get(place).type().family()));
    }

    private @Nullable String of(String value, Family family) {
        if (family.isText()) {
            return settings.stripNul() ? value.replace("\0", "") : value;
        }
        boolean unwanted = (settings.zeroDatesToNull() && family.isMoment() && Dates.isNoDay(value))
                || (settings.infinityToNull()
                        && (family.isMoment() || family.isNumber())
                        && NOT_FINITE.contains(value));
        return unwanted ? null : value;
    }
}
