package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.TableSelection;
import dev.tandem.model.TableName;
import dev.tandem.spi.Probe;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of one side's tables and views. */
final class Listing {
    private final List<Probe.Entry> entries;
    private final Map<String, List<Probe.Entry>> byFoldedName;
    private final Map<TableName, List<Probe.Entry>> partitions;

    Listing(List<Probe.Entry> entries) {
        this.entries = entries;
        this.byFoldedName = entries.stream().collect(Collectors.groupingBy(entry -> folded(entry.name())));
        this.partitions = entries.stream()
                .filter(entry -> entry.partitionOf() != null)
                .collect(Collectors.groupingBy(entry -> requireNonNull(entry.partitionOf())));
    }

    private static String folded(TableName name) {
        return name.toString().toLowerCase(Locale.ROOT);
    }

    List<Probe.Entry> all() {
        return entries;
    }

    /** Letter case only counts where it tells two apart. */
    Optional<Probe.Entry> find(TableName name) {
        List<Probe.Entry> alike = byFoldedName.getOrDefault(folded(name), List.of());
        return alike.stream()
                .filter(entry -> alike.size() == 1 || entry.name().equals(name))
                .findFirst();
    }

    boolean has(TableName name) {
        return find(name).filter(entry -> entry.name().equals(name)).isPresent();
    }

    Stream<TableName> withPartitions(TableName name) {
        return Stream.concat(
                Stream.of(name),
                partitions.getOrDefault(name, List.of()).stream().flatMap(entry -> withPartitions(entry.name())));
    }

    /** A partition comes with its table, unless it is excluded itself. */
    boolean selects(TableSelection selection, TableName name) {
        return selection.selects(name)
                || (new TableSelection(List.of(), selection.excluded()).selects(name)
                        && find(name)
                                .map(Probe.Entry::partitionOf)
                                .filter(parent -> selects(selection, parent))
                                .isPresent());
    }
}
