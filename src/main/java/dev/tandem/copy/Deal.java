package dev.tandem.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.config.SchemaHandling;
import dev.tandem.config.Share;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.ViewQuery;
import dev.tandem.schema.compare.Side;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives each table and view of a job to one share, together with all that it is linked to. Every share works this out by itself, and
 * at its own time, so only names and links count: sizes change, and taking turns would move all tables when one is added.
 */
final class Deal {
    private final Share share;

    /** By the target's names: the job's relations, and the objects that cannot be made without one of them. */
    private final Set<TableName> bound = new HashSet<>();

    private final Map<TableName, Set<TableName>> links = new HashMap<>();
    private final Map<TableName, Integer> owners = new HashMap<>();

    Deal(Share share, List<Choice.Item> items, Side source, Side target, SchemaHandling handling) {
        this.share = share;
        Catalog catalog = source.catalog();
        items.forEach(item -> bound.add(item.renamed().topName()));
        Choice.tops(catalog).stream()
                .filter(top -> Choice.ancestors(top, catalog).anyMatch(bound::contains))
                .forEach(partition -> bound.add(partition.topName()));
        items.stream().filter(Choice.Item::goesToView).forEach(item -> bindHolders(item.renamed(), source));
        linkSource(source);
        // A table that is made anew loses the keys that only the target has, which a later share would not see.
        if (handling != SchemaHandling.DROP_AND_RECREATE) {
            Choice.tops(target.catalog())
                    .forEach(table -> Choice.referenced(table, target.catalog(), target.dialect())
                            .forEach(parent -> link(table.topName(), parent)));
        }
        items.stream()
                .sorted(Comparator.comparing(item -> item.own().toString()))
                .forEach(item -> give(item.renamed().topName(), ownerOf(item.own())));
    }

    /** Views that write to one table must do so in one transaction, also if the job does not copy that table. */
    private void bindHolders(Located view, Side source) {
        for (Located holder : ViewQuery.tablesUnder(view, source.catalog(), source.dialect())) {
            bound.add(holder.topName());
            link(view.topName(), holder.topName());
        }
    }

    private void linkSource(Side source) {
        Map<Located, List<TableName>> needs = new HashMap<>();
        for (Located top : Choice.tops(source.catalog())) {
            // MySQL makes a routine without looking at the tables that it names.
            if (top.kind().isRelation() ? bound.contains(top.topName()) : source.dialect() != Dialect.MYSQL) {
                needs.put(top, needsOf(top, source));
            }
        }
        for (int before = -1; bound.size() > before; ) {
            before = bound.size();
            needs.forEach((top, needed) -> {
                if (needed.stream().anyMatch(bound::contains)) {
                    bound.add(top.topName());
                }
            });
        }
        needs.forEach((top, needed) -> needed.forEach(other -> link(top.topName(), other)));
    }

    private static List<TableName> needsOf(Located top, Side source) {
        Catalog catalog = source.catalog();
        return Stream.of(
                        Needs.namedBy(top, catalog, source.dialect()).stream(),
                        Choice.referenced(top, catalog, source.dialect()).stream(),
                        Choice.parents(top).stream(),
                        catalog.locate(top.object().text(Attribute.OWNER_TABLE)).map(Located::topName).stream())
                .flatMap(names -> names)
                .toList();
    }

    private void link(TableName one, TableName other) {
        if (bound.contains(one) && bound.contains(other)) {
            links.computeIfAbsent(one, name -> new HashSet<>()).add(other);
            links.computeIfAbsent(other, name -> new HashSet<>()).add(one);
        }
    }

    private int ownerOf(Located first) {
        return Math.floorMod(
                UUID.nameUUIDFromBytes(first.toString().getBytes(UTF_8)).getLeastSignificantBits(), share.count());
    }

    private void give(TableName first, int owner) {
        for (Deque<TableName> open = new ArrayDeque<>(List.of(first)); !open.isEmpty(); ) {
            TableName next = open.remove();
            if (owners.putIfAbsent(next, owner) == null) {
                open.addAll(links.getOrDefault(next, Set.of()));
            }
        }
    }

    /** The share of each table and view, by the target's names. */
    Map<String, String> owners() {
        return owners.entrySet().stream()
                .collect(Collectors.toMap(
                        owner -> owner.getKey().toString(),
                        owner -> owner.getValue() + "/" + share.count(),
                        (one, other) -> one));
    }

    /** What depends on no table is every share's: the first that comes makes it. */
    boolean takes(TableName name) {
        return owners.getOrDefault(name, share.index()) == share.index();
    }
}
