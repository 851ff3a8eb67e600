package dev.tandem.copy;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.CopyShare;
import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.config.ObjectSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.ddl.parse.KeyText;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.Exclusion;
import dev.tandem.schema.Renaming;
import dev.tandem.schema.RoleMap;
import dev.tandem.schema.ViewQuery;
import dev.tandem.schema.compare.DdlComparison;
import dev.tandem.schema.compare.Side;
import dev.tandem.spi.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source's tables and views that a job takes, and what they are called on its target. */
final class Choice {
    /** A table or a view under its own name, and as it is to be on the target. */
    record Item(Located own, Located renamed, ObjectSettings settings) {
        boolean hasRows() {
            return own.kind() == ObjectKind.TABLE || settings.copyData();
        }

        boolean goesToView() {
            return own.kind() != ObjectKind.TABLE
                    && settings.copyData()
                    && settings.toTable().isEmpty();
        }
    }

    final JobSettings job;
    final Side own;

    /** The source's catalog with the target's names and roles. */
    final Side renamed;

    final Side target;
    final List<Item> ofAllShares;

    /** Those of this share, if the job is shared. */
    final List<Item> items;

    final @Nullable Deal deal;

    /** The top-level objects and tables outside the job that its definitions may name. */
    private final Set<TableName> known = new HashSet<>();

    private final Map<TableName, TableName> names = new HashMap<>();

    /** {@code targets} is given the names that matter, and describes the other side. */
    Choice(JobSettings job, Side own, Function<Predicate<TableName>, Side> targets) {
        this.job = job;
        this.own = own;
        List<Located> chosen = chosen(job, own);
        chosen.forEach(this::learnNames);
        tops(own.catalog()).forEach(object -> known.add(object.topName()));
        Set<String> wanted = known.stream()
                .map(name -> job.scopes().onTarget(name).name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        this.target = targets.apply(name -> wanted.contains(name.name().toLowerCase(Locale.ROOT)));
        nameTargets(chosen);
        RoleMap roles = new RoleMap(job.roleMap());
        Renaming renaming = new Renaming(
                own.dialect(),
                job.scopes()::schemaOnTarget,
                name -> names.getOrDefault(
                        name, known.contains(name) ? job.scopes().onTarget(name) : name));
        this.renamed = new Side(
                own.name(),
                own.dialect(),
                own.product(),
                new Catalog(
                        job.name(),
                        renaming.of(own.catalog().all()).stream()
                                .map(roles::map)
                                .toList()));
        this.ofAllShares = chosen.stream()
                .map(table -> new Item(
                        table,
                        renamed.catalog().locate(table.object().id()).orElseThrow(),
                        job.scopes().of(table.topName())))
                .toList();
        CopyShare one = job.share();
        this.deal = one == null ? null : new Deal(one.share(), ofAllShares, renamed, target, job.schemaHandling());
        this.items = ofAllShares.stream()
                .filter(item -> takes(item.renamed().topName()))
                .toList();
    }

    /** Whether the object of this name on the target is no other share's. */
    boolean takes(TableName name) {
        return deal == null || deal.takes(name);
    }

    /** A view's rows are traced to its tables, which the job need not have. */
    static Side describe(JobSettings job, Site source) {
        boolean needsAll = job.scopes().objects().values().stream().anyMatch(ObjectSettings::copyData);
        return side(job.source(), source, table -> needsAll || job.tables().selects(table));
    }

    static Side side(NodeSettings node, Site site, Predicate<TableName> wanted) {
        return new Side(node.name(), site.dialect(), site.product(), new Catalog("", site.catalog(wanted)));
    }

    /** All that lies directly in a schema. */
    static List<Located> tops(Catalog catalog) {
        return catalog.children(null).stream()
                .flatMap(schema ->
                        catalog.children(schema.id()).stream().map(object -> new Located(object, schema.name(), null)))
                .toList();
    }

    static List<TableName> parents(Located table) {
        return table.object().list(Attribute.PARENTS).stream()
                .map(parent -> Tokens.of(parent, Dialect.POSTGRESQL).path())
                .map(path -> new TableName(path.size() > 1 ? path.get(0) : table.schema(), path.get(path.size() - 1)))
                .toList();
    }

    /** The table that a partition belongs to, and so on up. */
    static Stream<TableName> ancestors(Located table, Catalog catalog) {
        return !table.object().has(Attribute.PARTITION_BOUND)
                ? Stream.empty()
                : parents(table).stream()
                        .flatMap(parent -> Stream.concat(
                                Stream.of(parent),
                                catalog.find(parent).stream().flatMap(found -> ancestors(found, catalog))));
    }

    /** A partitioned table stands for its partitions. */
    static List<Located> chosen(JobSettings job, Side source) {
        List<Located> relations = tops(source.catalog()).stream()
                .filter(object -> object.kind().isRelation())
                .toList();
        List<Located> chosen = new ArrayList<>();
        for (Located table : relations) {
            boolean withParent = ancestors(table, source.catalog())
                    .anyMatch(parent -> job.tables().selects(parent)
                            && source.catalog().find(parent).isPresent());
            boolean selected = job.tables().selects(table.topName());
            if (withParent
                    && job.kind() == JobSettings.Kind.COPY
                    && !new TableSelection(List.of(), job.tables().excluded()).selects(table.topName())) {
                throw TandemException.refused(
                        "BAD_CONFIGURATION",
                        "partition " + table
                                + " is excluded, but its rows come with its parent; give that a where condition instead");
            } else if (selected && !withParent) {
                chosen.add(table);
            }
        }
        if (!job.replicates()) {
            requireMatches(job, source, relations);
        }
        if (!source.isScript()) {
            Exclusion.requireKnown(
                    job, chosen.stream().collect(Collectors.toMap(Located::topName, source.catalog()::columns)));
        }
        return chosen;
    }

    private static void requireMatches(JobSettings job, Side source, List<Located> relations) {
        List<TableName> names = Stream.concat(
                        relations.stream().map(Located::topName),
                        source.catalog().children(null).stream().map(schema -> new TableName(schema.name(), "")))
                .toList();
        List<String> unmatched = job.tables().unmatched(names);
        if (!unmatched.isEmpty()) {
            throw TandemException.refused(
                    "UNKNOWN_TABLE",
                    "%s matches no table or view on %s, whose schemas are %s; correct the job's tables"
                            .formatted(
                                    String.join(", ", unmatched),
                                    source.name(),
                                    source.catalog().children(null).stream()
                                            .filter(top -> top.kind() == ObjectKind.SCHEMA)
                                            .map(SchemaObject::name)
                                            .toList()));
        }
    }

    private void learnNames(Located table) {
        if (table.kind() != ObjectKind.TABLE) {
            ViewQuery.of(table, own.dialect()).reads().forEach(read -> known.add(read.table()));
        }
        known.addAll(referenced(table, own.catalog(), own.dialect()));
    }

    /** The tables that a table's foreign keys point to. */
    static Set<TableName> referenced(Located table, Catalog catalog, Dialect dialect) {
        return catalog.children(table.object().id()).stream()
                .filter(part -> part.kind() == ObjectKind.FOREIGN_KEY)
                .flatMap(key -> parentOf(key, dialect).stream())
                .collect(Collectors.toSet());
    }

    static Optional<TableName> parentOf(SchemaObject foreignKey, Dialect dialect) {
        List<String> parent = (foreignKey.has(Attribute.REFERENCES)
                        ? foreignKey
                        : KeyText.structured(foreignKey, dialect))
                .list(Attribute.REFERENCES);
        return parent.size() == 2 ? Optional.of(new TableName(parent.get(0), parent.get(1))) : Optional.empty();
    }

    private void nameTargets(List<Located> chosen) {
        Set<TableName> asked = chosen.stream()
                .map(table -> job.scopes().onTarget(table.topName()))
                .collect(Collectors.toSet());
        Map<TableName, Located> taken = new HashMap<>();
        for (Located table : chosen) {
            TableName wanted = job.scopes().onTarget(table.topName());
            TableName name = target.find(wanted)
                    .map(Located::topName)
                    .filter(found -> !target.isScript() && !asked.contains(found))
                    .orElse(wanted);
            Located rival = taken.put(
                    target.dialect() == Dialect.HIVE
                            ? new TableName(name.schema(), name.name().toLowerCase(Locale.ROOT))
                            : name,
                    table);
            if (rival != null) {
                throw TandemException.refused(
                        "NAME_CLASH",
                        "%s and %s would both be %s on %s; rename one".formatted(rival, table, name, target.name()));
            }
            names.put(table.topName(), name);
        }
        // Sequences and partitions follow their table.
        Map<TableName, TableName> followers = new HashMap<>();
        for (Located object : tops(own.catalog())) {
            Stream.concat(
                            own
                                    .catalog()
                                    .locate(object.object().text(Attribute.OWNER_TABLE))
                                    .map(Located::topName)
                                    .stream(),
                            ancestors(object, own.catalog()))
                    .filter(table -> !names.getOrDefault(table, table).equals(table))
                    .findFirst()
                    .ifPresent(table -> {
                        TableName moved = requireNonNull(names.get(table));
                        followers.put(
                                object.topName(),
                                new TableName(
                                        moved.schema(),
                                        following(object.object().name(), table.name(), moved.name())));
                    });
        }
        names.putAll(followers);
    }

    /** The name for what belongs to a table, so that it does not meet the old one's where both are in one schema. */
    static String following(String name, String oldTable, String newTable) {
        return oldTable.equals(newTable)
                ? name
                : MySqlParts.fitted(
                        newTable + (name.startsWith(oldTable) ? name.substring(oldTable.length()) : "_" + name));
    }

    /** The target's table or view of exactly the item's name. A script's names may lack their schema. */
    Optional<Located> counterpart(Item item) {
        TableName name = item.renamed().topName();
        return own.isScript() || target.isScript()
                ? target.find(name).or(() -> target.find(new TableName("", name.name())))
                : target.catalog().find(name).filter(found -> found.kind().isRelation());
    }

    /** With {@code all}, also the tables that the job itself does not compare. */
    DdlComparison compare(boolean all, Predicate<Item> isNew) {
        DdlComparison comparison = new DdlComparison(renamed, target, job.values());
        for (Item item : items.stream().filter(Item::hasRows).toList()) {
            TableName name = item.renamed().topName();
            Optional<Located> other = counterpart(item);
            if (item.goesToView()) {
                comparison.skip(name, "the view is made from its source's definition");
            } else if (other.isEmpty() || isNew.test(item)) {
                comparison.skipMissing(name);
            } else if (all || job.comparesDdl(item.own().topName())) {
                comparison.add(
                        comparison.between(item.renamed(), other.get(), item.settings(), job.replicates()),
                        job.schemaHandling());
            } else {
                comparison.skip(name, "compare-ddl is off for it");
            }
        }
        return comparison;
    }

    /** A table of the target, and then its parts. */
    List<SchemaObject> family(Located table) {
        return Stream.concat(
                        Stream.of(table.object()),
                        target.catalog().children(table.object().id()).stream())
                .toList();
    }
}
