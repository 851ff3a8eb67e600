package dev.tandem.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.CompareScope;
import dev.tandem.config.CompareSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.config.ObjectSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.ddl.text.Fragments;
import dev.tandem.model.Dialect;
import dev.tandem.model.Namesakes;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Probe;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what a comparison is about on both sides. */
final class TablePairs {
    private static final TableName QUERY = new TableName("", "query");

    private final JobSettings job;
    private final CompareSettings settings;
    private final Both<String> nodes;
    private final Both<Dialect> dialects;

    final List<TablePair> pairs = new ArrayList<>();
    final List<String> problems = new ArrayList<>();
    final List<String> notes = new ArrayList<>();

    TablePairs(
            JobSettings job,
            CompareSettings settings,
            Both<Dialect> dialects,
            Both<Probe.Server> servers,
            Both<Probe> probes) {
        this.job = job;
        this.settings = settings;
        this.nodes = new Both<>(job.source().name(), job.target().name());
        this.dialects = dialects;
        if (settings.queries().isEmpty()) {
            pairTables(probes);
            doubt(servers);
        } else {
            pairQueries(probes);
        }
        requireKnownScopes();
    }

    /** Two ways in which everything could seem equal without being so. */
    private void doubt(Both<Probe.Server> servers) {
        boolean allNamed = Stream.of(job.tables(), settings.tables())
                .map(TableSelection::included)
                .anyMatch(patterns ->
                        !patterns.isEmpty() && patterns.stream().noneMatch(pattern -> pattern.contains("*")));
        for (boolean side : List.of(true, false)) {
            if (!allNamed && servers.get(side).hidesTables()) {
                problems.add(
                        nodes.get(side)
                                + " hides the tables that its user has no right to; grant SELECT on the database, or name the tables");
            }
        }
        if (!servers.source().address().isEmpty()
                && servers.source().address().equals(servers.target().address())
                && pairs.stream()
                        .anyMatch(pair ->
                                pair.name().equals(pair.relations().target().name()))) {
            problems.add("both sides are " + servers.source().address()
                    + ", so tables are compared with themselves; correct one URL");
        }
    }

    private boolean isSymmetric() {
        return job.bidirectional()
                || job.kind() == JobSettings.Kind.COMPARE
                || !settings.queries().isEmpty();
    }

    private void pairQueries(Both<Probe> probes) {
        Both<Probe.Relation> relations = Both.atOnce(side -> probes.get(side)
                .query(
                        QUERY,
                        Fragments.enclosed(
                                settings.queries().get(side ? 0 : 1).replaceFirst(";\\s*\\z", ""),
                                dialects.get(side),
                                nodes.get(side) + " has a query",
                                "SELECT")));
        Both<List<Probe.Column>> columns = relations.map(Probe.Relation::columns);
        if (!columns.all(
                side -> side.stream().map(Probe.Column::name).distinct().count() == side.size())) {
            throw TandemException.refused(
                    "BAD_REQUEST", "a query has two columns of one name; give each its own with AS");
        }
        Map<Probe.Column, Probe.Column> partners = Namesakes.of(columns.source(), columns.target(), Probe.Column::name);
        if (partners.size() < columns.source().size()
                && columns.source().size() == columns.target().size()) {
            notes.add("the queries' columns have different names, and are paired by their places");
            IntStream.range(0, columns.source().size())
                    .forEach(place -> partners.put(
                            columns.source().get(place), columns.target().get(place)));
        }
        notes.add(nodes.source() + " is asked " + settings.queries().get(0));
        notes.add(nodes.target() + " is asked " + settings.queries().get(1));
        pairs.add(TablePair.of(
                relations,
                Both.of(side -> List.of()),
                partners,
                settings.scopeOf(QUERY, ObjectSettings.placed("", "")),
                nodes,
                dialects,
                true));
    }

    private void pairTables(Both<Probe> probes) {
        Both<Listing> listings =
                Both.atOnce(side -> new Listing(probes.get(side).entries(name -> !side || isSelected(name))));
        List<Probe.Entry> chosen = chosen(listings.source());
        Map<Probe.Entry, Probe.Entry> counterparts = new LinkedHashMap<>();
        Map<TableName, Long> rivals = chosen.stream()
                .flatMap(entry -> listings.target().find(job.scopes().onTarget(entry.name())).stream())
                .collect(Collectors.groupingBy(Probe.Entry::name, Collectors.counting()));
        for (Probe.Entry entry : chosen) {
            TableName wanted = job.scopes().onTarget(entry.name());
            listings.target()
                    .find(wanted)
                    .filter(found -> found.name().equals(wanted)
                            || (rivals.getOrDefault(found.name(), 0L) == 1
                                    && !listings.source().has(found.name())))
                    .ifPresentOrElse(
                            found -> counterparts.put(entry, found),
                            () -> problems.add(wanted + " is missing on " + nodes.target()));
        }
        if (isSymmetric()) {
            Set<Probe.Entry> taken = Set.copyOf(counterparts.values());
            listings.target().all().stream()
                    .filter(entry -> !entry.borrowed()
                            && entry.partitionOf() == null
                            && !taken.contains(entry)
                            && isSelected(entry.name()))
                    .filter(entry -> job.scopes().onTarget(entry.name()).equals(entry.name())
                            && !listings.source().has(entry.name()))
                    .forEach(entry -> problems.add(entry.name() + " is missing on " + nodes.source()));
        }
        Both<Map<TableName, Probe.Relation>> described =
                Both.atOnce(side -> probes
                        .get(side)
                        .describe(List.copyOf(Set.copyOf(side ? counterparts.keySet() : counterparts.values())))
                        .stream()
                        .collect(Collectors.toMap(Probe.Relation::name, relation -> relation)));
        counterparts.forEach((ours, theirs) -> {
            Both<TableName> names = new Both<>(ours.name(), theirs.name());
            if (!described.source().containsKey(ours.name())
                    || !described.target().containsKey(theirs.name())) {
                problems.add(ours.name() + " has just been dropped");
                return;
            }
            Both<Probe.Relation> relations =
                    Both.of(side -> requireNonNull(described.get(side).get(names.get(side))));
            pairs.add(TablePair.of(
                    relations,
                    Both.of(side ->
                            listings.get(side).withPartitions(names.get(side)).toList()),
                    Namesakes.of(
                            relations.source().columns(), relations.target().columns(), Probe.Column::name),
                    settings.scopeOf(ours.name(), job.scopes().of(ours.name())),
                    nodes,
                    dialects,
                    isSymmetric()));
        });
        if (pairs.isEmpty() && problems.isEmpty()) {
            problems.add("there is no table to compare");
        }
    }

    private boolean isSelected(TableName name) {
        return job.tables().selects(name) && settings.tables().selects(name);
    }

    /** A partitioned table stands for its partitions, unless one of those is excluded. */
    private List<Probe.Entry> chosen(Listing source) {
        List<TableName> names = source.all().stream().map(Probe.Entry::name).toList();
        Predicate<TableName> selected =
                name -> source.selects(job.tables(), name) && source.selects(settings.tables(), name);
        List<String> unmatched = Stream.concat(
                        job.replicates() ? Stream.empty() : job.tables().unmatched(names).stream(),
                        settings
                                .tables()
                                .unmatched(names.stream()
                                        .filter(name -> source.selects(job.tables(), name))
                                        .toList())
                                .stream())
                .toList();
        if (!unmatched.isEmpty()) {
            throw TandemException.refused(
                    "UNKNOWN_TABLE",
                    "%s matches no table or view of job %s on %s; correct it"
                            .formatted(String.join(", ", unmatched), job.name(), nodes.source()));
        }
        Predicate<TableName> whole = name -> source.withPartitions(name).allMatch(selected);
        Map<Boolean, List<Probe.Entry>> byWanted = source.all().stream()
                .filter(entry ->
                        whole.test(entry.name()) && (entry.partitionOf() == null || !whole.test(entry.partitionOf())))
                .collect(Collectors.partitioningBy(entry -> !entry.borrowed()
                        || settings.tables().names(entry.name())
                        || job.scopes().of(entry.name()).copyData()
                        || (job.kind() == JobSettings.Kind.COMPARE
                                && job.tables().names(entry.name()))));
        list(
                "views, foreign tables and extensions' tables that are not compared, as they were not named",
                requireNonNull(byWanted.get(false)).stream()
                        .map(Probe.Entry::name)
                        .toList());
        list(
                "only these tables are compared",
                settings.tables().included().isEmpty()
                        ? job.tables().included()
                        : settings.tables().included());
        list(
                "excluded tables",
                Stream.concat(job.tables().excluded().stream(), settings.tables().excluded().stream())
                        .toList());
        return requireNonNull(byWanted.get(true));
    }

    private void list(String what, List<?> names) {
        if (!names.isEmpty()) {
            notes.add(names.stream().map(String::valueOf).collect(joining(", ", what + ": ", "")));
        }
    }

    /** A misspelt name would otherwise change the result without a word. The job's own entries may be about tables that a request leaves out. */
    private void requireKnownScopes() {
        boolean narrowed = !problems.isEmpty()
                || !settings.queries().isEmpty()
                || !settings.tables().equals(job.compare().tables());
        for (Map.Entry<String, CompareScope> scope : settings.scopes()
                .subList(
                        narrowed ? job.compare().scopes().size() : 0,
                        settings.scopes().size())) {
            List<TablePair> about = pairs.stream()
                    .filter(pair -> CompareSettings.matches(scope.getKey(), pair.name()))
                    .toList();
            if (about.isEmpty() && problems.isEmpty()) {
                throw TandemException.refused(
                        "UNKNOWN_TABLE",
                        scope.getKey() + " under compare.objects is none of the compared tables; correct its name");
            }
            for (String column :
                    about.isEmpty() ? List.<String>of() : scope.getValue().ignore()) {
                if (about.stream()
                        .flatMap(pair -> pair.relations().stream())
                        .flatMap(relation -> relation.columns().stream())
                        .map(Probe.Column::name)
                        .noneMatch(column::equalsIgnoreCase)) {
                    throw TandemException.refused(
                            "UNKNOWN_COLUMN",
                            "no compared table has a column " + column + " to ignore; correct its name");
                }
            }
        }
    }
}
