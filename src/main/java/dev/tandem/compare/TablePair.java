package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.CompareScope;
import dev.tandem.ddl.resolve.Mentions;
import dev.tandem.ddl.text.Fragments;
import dev.tandem.model.Dialect;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.Namesakes;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table, view or query with its counterpart, and the columns that are compared.
 *
 * @param names on each side its own name, and then those of its partitions
 * @param cells the key's come first
 * @param keys how many cells make the key; 0 if the rows are compared as a multiset
 * @param where for each side a condition, or the empty string
 * @param whereIsOnKey whether that names no other columns than the key's, so that a row meets it on both sides or on neither
 * @param problems why not all of it is checked
 */
record TablePair(
        Both<Probe.Relation> relations,
        Both<List<TableName>> names,
        Both<List<Probe.Cell>> cells,
        int keys,
        CompareScope scope,
        Both<String> where,
        boolean whereIsOnKey,
        Both<List<String>> partitions,
        List<String> problems,
        List<String> notes) {
    /** Unless the two sides are {@code symmetric}, the target may have columns of its own. */
    static TablePair of(
            Both<Probe.Relation> relations,
            Both<List<TableName>> names,
            Map<Probe.Column, Probe.Column> partners,
            CompareScope scope,
            Both<String> nodes,
            Both<Dialect> dialects,
            boolean symmetric) {
        Predicate<Probe.Column> ignored = column -> scope.ignore().stream().anyMatch(column.name()::equalsIgnoreCase);
        List<Probe.Column> paired = relations.source().columns().stream()
                .filter(partners::containsKey)
                .filter(ignored.negate())
                .toList();
        List<Probe.Column> key = key(relations, paired, scope);
        List<Probe.Column> ours = Stream.concat(key.stream(), paired.stream().filter(column -> !key.contains(column)))
                .toList();
        Both<List<Probe.Cell>> cells = Both.of(side -> ours.stream()
                .map(column -> {
                    Probe.Column other = requireNonNull(partners.get(column));
                    boolean alike = dialects.source() == dialects.target()
                            && column.type().equals(other.type())
                            && relations.all(Probe.Relation::isTable);
                    return new Probe.Cell(side ? column : other, Likeness.of(column.type(), other.type()), alike);
                })
                .toList());
        List<String> problems = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        Set<Probe.Column> taken = Set.copyOf(partners.values());
        say(
                problems,
                relations.source().columns(),
                ignored.or(partners::containsKey).negate(),
                "not compared, as " + nodes.target() + " lacks them");
        say(
                symmetric ? problems : notes,
                relations.target().columns(),
                ignored.or(taken::contains).negate(),
                "not compared, as only " + nodes.target() + " has them");
        say(notes, relations.source().columns(), ignored, "ignored");
        if (ours.isEmpty()) {
            problems.add("no column is left to compare");
        } else if (!scope.where().isEmpty()) {
            notes.add("only the rows where " + scope.where() + " are compared");
        }
        String subject = relations.source().name() + " has a ";
        Both<String> where =
                dialects.map(dialect -> Fragments.enclosed(scope.where(), dialect, subject + "where", "condition"));
        return new TablePair(
                relations,
                names,
                cells,
                key.size(),
                scope,
                where,
                namesOnly(key.isEmpty() ? ours : key, scope.where(), relations, dialects),
                dialects.map(dialect -> scope.partitions().stream()
                        .map(text -> Fragments.enclosed(text, dialect, subject + "partition", "condition"))
                        .toList()),
                problems,
                notes);
    }

    /** A subquery may give other rows on each side. */
    private static boolean namesOnly(
            List<Probe.Column> allowed, String condition, Both<Probe.Relation> relations, Both<Dialect> dialects) {
        Set<String> others = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        relations.stream()
                .flatMap(relation -> relation.columns().stream())
                .map(Probe.Column::name)
                .forEach(others::add);
        allowed.stream().map(Probe.Column::name).forEach(others::remove);
        return !condition.toLowerCase(Locale.ROOT).contains("select")
                && dialects.stream()
                        .flatMap(dialect -> Mentions.names(condition, dialect))
                        .noneMatch(others::contains);
    }

    private static void say(
            List<String> lines, List<Probe.Column> columns, Predicate<Probe.Column> chosen, String what) {
        List<String> names =
                columns.stream().filter(chosen).map(Probe.Column::name).toList();
        if (!names.isEmpty()) {
            lines.add("columns " + what + ": " + String.join(", ", names));
        }
    }

    /** The chosen key, or else the first side's own one whose columns are all compared. */
    private static List<Probe.Column> key(
            Both<Probe.Relation> relations, List<Probe.Column> paired, CompareScope scope) {
        for (List<String> names : List.of(
                scope.key(), relations.source().key(), relations.target().key())) {
            Map<String, String> spelled =
                    Namesakes.of(names, paired.stream().map(Probe.Column::name).toList(), name -> name);
            List<Probe.Column> key = names.stream()
                    .distinct()
                    .flatMap(name ->
                            paired.stream().filter(column -> column.name().equals(spelled.get(name))))
                    .toList();
            if (!key.isEmpty() && spelled.keySet().containsAll(names)) {
                return key;
            } else if (!scope.key().isEmpty()) {
                throw TandemException.refused(
                        "UNKNOWN_COLUMN",
                        "the key %s is not among the compared columns of %s, which are %s; correct it, or narrow the tables down"
                                .formatted(
                                        names,
                                        relations.source().name(),
                                        paired.stream().map(Probe.Column::name).toList()));
            }
        }
        return List.of();
    }

    TableName name() {
        return relations.source().name();
    }

    int width() {
        return cells.source().size();
    }

    /** How many cells tell rows apart. */
    int sortWidth() {
        return keys == 0 ? width() : keys;
    }

    Both<Probe.Cell> cell(int place) {
        return cells.map(side -> side.get(place));
    }

    Both<Family> families(int place) {
        return cell(place).map(cell -> cell.column().type().family());
    }

    Likeness likeness(int place) {
        return cells.source().get(place).likeness();
    }

    List<String> columnNames() {
        return cells.source().stream().map(cell -> cell.column().name()).toList();
    }
}
