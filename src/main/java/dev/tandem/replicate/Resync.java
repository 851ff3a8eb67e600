package dev.tandem.replicate;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Attribute;
import dev.tandem.model.KeyRange;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.schema.Catalog;
import dev.tandem.state.CopyMode;
import dev.tandem.state.TableState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A person's request to make tables equal again. */
public final class Resync {
    /** What was set in motion: the node whose rows win, and the tables. */
    public record Started(String from, String to, List<String> tables) {}

    private final List<Direction> directions;

    Resync(List<Direction> directions) {
        this.directions = directions;
    }

    /**
     * With no table, all of them. With no node, the one direction in which they are out of sync, or else the job's own.
     * A table that is live can be held to some {@code ranges}.
     */
    Started start(
            @Nullable String table,
            List<KeyRange> ranges,
            @Nullable String from,
            Consumer<CompletableFuture<Boolean>> await) {
        Direction leading = from != null
                ? directions.stream()
                        .filter(direction -> direction.route().source().name().equals(from))
                        .findFirst()
                        .orElseThrow()
                : directions.stream()
                        .filter(direction -> isOutOfSync(direction, table))
                        .findFirst()
                        .orElse(directions.get(0));
        List<Located> tables = named(leading.catalog(), table);
        if (table != null && tables.isEmpty()) {
            throw TandemException.refused(
                    "UNKNOWN_TABLE",
                    "job %s has no table %s on %s; name one of its tables, as table or schema.table"
                            .formatted(
                                    leading.route().job().name(),
                                    table,
                                    leading.route().source().name()));
        }
        tables.stream()
                .filter(found -> table != null
                        && directions.stream()
                                .anyMatch(direction ->
                                        direction.stateOf(found.topName()).isHeld()))
                .findFirst()
                .ifPresent(held -> {
                    throw TandemException.refused(
                            "TABLE_HELD",
                            held + " waits for a decision on DDL; see 'tandem ddl list "
                                    + leading.route().job().name() + "'");
                });
        Map<Boolean, List<Located>> byUnpublished = tables.stream()
                .collect(Collectors.partitioningBy(found -> leading.catalog().isUnpublished(found.object())));
        // If that succeeds, the repair follows by itself.
        requireNonNull(byUnpublished.get(true))
                .forEach(found -> leading.route()
                        .source()
                        .capture()
                        .republish(found.object().id()));
        List<Located> logged = requireNonNull(byUnpublished.get(false));
        boolean whole = ranges.isEmpty()
                || logged.size() != 1
                || !directions.stream()
                        .allMatch(direction ->
                                direction.stateOf(logged.get(0).topName()).equals(TableState.LIVE));
        await.accept(leading.submit(ledger -> logged.stream()
                .filter(found -> leading.catalog().get(found.object().id()) != null)
                .forEach(found -> request(ledger, found.object().id(), whole ? List.of() : ranges))));
        // Only now, so that a crash in between leaves a table out of sync, and never live while it differs.
        directions.stream()
                .filter(direction -> direction != leading)
                .forEach(other -> await.accept(other.submit(ledger -> revive(ledger, other.catalog(), logged))));
        return new Started(
                leading.route().source().name(),
                leading.route().target().name(),
                tables.stream().map(Located::toString).sorted().toList());
    }

    private static void request(Ledger ledger, String tableId, List<KeyRange> ranges) {
        boolean live = ledger.state(tableId).equals(TableState.LIVE);
        ledger.requestCopy(tableId, CopyMode.REPAIR, "resync");
        if (live && !ranges.isEmpty()) {
            ledger.set(tableId, ledger.state(tableId).toPlanned());
            ledger.store().tables().plan(tableId, ranges);
        }
    }

    private static void revive(Ledger ledger, Catalog catalog, List<Located> tables) {
        tables.stream()
                .flatMap(table -> catalog.find(table.topName()).stream())
                .map(Located::object)
                .filter(table -> ledger.state(table.id()).isOutOfSync() && !catalog.isUnpublished(table))
                .forEach(table -> {
                    ledger.resolveTable(table.id());
                    ledger.set(table.id(), ledger.state(table.id()).toLive());
                });
    }

    private static boolean isOutOfSync(Direction direction, @Nullable String table) {
        return table != null
                && named(direction.catalog(), table).stream()
                        .anyMatch(
                                found -> direction.stateOf(found.object().id()).isOutOfSync());
    }

    /** A partitioned table stands for its partitions. Letter case only counts where it tells two tables apart. */
    private static List<Located> named(Catalog catalog, @Nullable String name) {
        if (name == null) {
            return catalog.tables();
        }
        List<Located> all = catalog.selected().stream()
                .filter(object -> object.kind() == ObjectKind.TABLE)
                .toList();
        List<Located> found = matching(all, name::equals);
        found = found.isEmpty() ? matching(all, name::equalsIgnoreCase) : found;
        if (found.size() > 1) {
            throw TandemException.refused(
                    "UNKNOWN_TABLE", name + " could mean any of " + found + "; write one of these");
        }
        return found.stream().flatMap(table -> leaves(table, all)).toList();
    }

    private static List<Located> matching(List<Located> tables, Predicate<String> name) {
        return tables.stream()
                .filter(table ->
                        name.test(table.toString()) || name.test(table.object().name()))
                .toList();
    }

    private static Stream<Located> leaves(Located table, List<Located> all) {
        if (table.object().holdsRows()) {
            return Stream.of(table);
        }
        String unquoted = table.toString().replace("\"", "");
        return all.stream()
                .filter(other ->
                        other.object().text(Attribute.PARENTS).replace("\"", "").equals(unquoted))
                .flatMap(partition -> leaves(partition, all));
    }
}
