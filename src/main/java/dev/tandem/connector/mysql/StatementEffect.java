package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.resolve.Renames;
import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.ddl.translate.MySqlMeaning;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DdlEvent.Action;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out the definitions that one statement leaves behind. What was there before keeps its id. */
final class StatementEffect {
    private static final Pattern CONVERT =
            Pattern.compile("(?i)CONVERT TO (?:CHARSET|CHARACTER SET) \\W?(\\w+)\\W?(?: COLLATE \\W?(\\w+)\\W?)?");
    private static final Pattern OTHER_TABLE =
            Pattern.compile("(?i)(EXCHANGE|CONVERT) .*?TABLE (?:(?:`[^`]+`|\\w+)\\.)?`?([^`\\s]+)`?.*");
    private static final List<String> TEXT_SIZES = List.of("tinytext", "text", "mediumtext", "longtext");

    private final MySqlNode node;
    private final Selection selection;
    private final Function<String, Optional<Definition>> known;
    private final Completion completion;
    private final String databaseCollation;
    private final long position;
    private final List<String> notes = new ArrayList<>();
    private final Set<String> recomputed = new HashSet<>();
    private int ids;

    StatementEffect(
            MySqlNode node,
            Selection selection,
            Function<String, Optional<Definition>> known,
            String databaseCollation,
            long position) {
        this.node = node;
        this.selection = selection;
        this.known = known;
        this.completion = new Completion(node.server());
        this.databaseCollation = databaseCollation;
        this.position = position;
    }

    List<String> notes() {
        return notes;
    }

    Set<String> recomputed() {
        return recomputed;
    }

    private String newId() {
        return position + "." + ++ids;
    }

    /** What the touched tables are afterwards, with any new ones. */
    List<Definition> of(List<DdlEvent> events, String sql, Collection<Definition> touched) {
        DdlEvent first = events.get(0);
        Optional<List<Definition>> swapped = swap(events, touched);
        if (swapped.isPresent()) {
            return swapped.get();
        }
        Optional<Definition> pattern = Optional.of(first.object().list(Attribute.LIKE))
                .filter(like -> !like.isEmpty() && like.get(0).equals(Server.SCHEMA))
                .flatMap(like -> known.apply(like.get(1)));
        SchemaModel model = new SchemaModel(
                Dialect.MYSQL,
                Stream.concat(touched.stream(), pattern.stream())
                        .distinct()
                        .flatMap(table -> table.objects().stream()
                                .map(object -> new Located(
                                        object, Server.SCHEMA, object.equals(table.table()) ? null : table.table())))
                        .toList());
        model.apply(prepared(events));
        Map<String, List<SchemaObject>> families = model.objects().stream()
                .filter(object -> object.schema().equals(Server.SCHEMA))
                .collect(Collectors.groupingBy(
                        object -> object.top().name(),
                        LinkedHashMap::new,
                        Collectors.mapping(Located::object, Collectors.toList())));
        List<Definition> results = new ArrayList<>();
        for (List<SchemaObject> family : families.values()) {
            Definition table = Definition.of(family);
            Optional<Definition> old = touched.stream()
                    .filter(before -> before.id().equals(table.id()))
                    .findFirst();
            if (old.isPresent()) {
                results.add(changed(old.get(), table, events, sql));
            } else if (table.id().isEmpty()
                    && (pattern.isPresent() || !table.table().has(Attribute.LIKE))) {
                results.add(created(table, pattern, sql));
            }
        }
        // What comes from another database can only be looked up, as it is now.
        events.stream()
                .filter(event -> event.subject().holder() == null
                        && (event.action() == Action.CREATE || event.action() == Action.RENAME))
                .filter(event -> event.subject().schema().equals(Server.SCHEMA)
                        && (event.object().has(Attribute.LIKE)
                                || !event.before().schema().equals(Server.SCHEMA)))
                .filter(event -> results.stream()
                        .noneMatch(table -> table.name().equals(event.object().name())))
                .forEach(event -> lookedUp(event.object().name()).ifPresent(results::add));
        events.stream()
                .flatMap(event -> event.object().list(Attribute.CLAUSES).stream())
                .map(OTHER_TABLE::matcher)
                .filter(Matcher::matches)
                .forEach(clause -> tradedRows(clause.group(1), node.server().folded(clause.group(2)), results));
        return results;
    }

    private Optional<Definition> lookedUp(String name) {
        String id = newId();
        recomputed.add(id);
        return new LiveCatalog(node.control(), node.server())
                .find(name)
                .map(table -> table.identified(id, part -> id + "/" + newId()));
    }

    private void tradedRows(String verb, String table, List<Definition> results) {
        known.apply(table)
                .ifPresentOrElse(
                        other -> recomputed.add(other.id()),
                        () -> lookedUp(table)
                                .filter(found -> verb.equalsIgnoreCase("CONVERT"))
                                .ifPresent(results::add));
    }

    /** The server renames all of a statement's columns at once, and remembers which columns name their own collation. */
    private List<DdlEvent> prepared(List<DdlEvent> events) {
        List<DdlEvent> steps = new ArrayList<>(Renames.inOrder(events.stream()
                .filter(event -> event.type().equals("RENAME_COLUMN"))
                .toList()));
        int checks = known.apply(events.get(0).subject().top().name()).stream()
                .flatMap(table -> table.ofKind(ObjectKind.CHECK).stream())
                .filter(check -> check.name().matches("CONSTRAINT_\\d{1,9}"))
                .mapToInt(check -> Integer.parseInt(check.name().replaceAll("\\D", "")))
                .max()
                .orElse(0);
        for (DdlEvent event : events) {
            SchemaObject object = event.object();
            if (event.type().equals("ADD_CHECK")
                    && object.name().isEmpty()
                    && node.server().isMariaDb()) {
                steps.add(DdlEvent.create(event.subject().with(object.renamed("CONSTRAINT_" + ++checks)), List.of()));
            } else if (event.type().equals("ADD_COLUMN")) {
                boolean constant = object.has(Attribute.DEFAULT)
                        && MySqlMeaning.hasExactDefault(object)
                        && !object.text(Attribute.TYPE).startsWith("timestamp");
                steps.add(DdlEvent.create(
                        event.subject()
                                .with(withOwnCollation(object)
                                        .with(Attribute.FILL, constant ? object.list(Attribute.DEFAULT) : List.of())),
                        List.of()));
            } else if (event.type().equals("ALTER_TABLE")) {
                steps.add(DdlEvent.alter(
                        event.subject(),
                        object.has(Attribute.COMMENT)
                                ? Map.of(Attribute.COMMENT, object.list(Attribute.COMMENT))
                                : Map.of()));
            } else if (!event.type().equals("RENAME_COLUMN")) {
                steps.add(new DdlEvent(
                        event.action(),
                        event.kind() == ObjectKind.COLUMN
                                ? event.subject().with(withOwnCollation(object))
                                : event.subject(),
                        event.before(),
                        event.members().stream()
                                .map(StatementEffect::withOwnCollation)
                                .toList()));
            }
        }
        return steps;
    }

    private static SchemaObject withOwnCollation(SchemaObject column) {
        return column.has(Attribute.COLLATION)
                        && !column.has(Attribute.CHARACTER_SET)
                        && !column.text(Attribute.COLLATION).startsWith("uca")
                ? column.with(Attribute.CHARACTER_SET, List.of(Server.characterSetOf(column.text(Attribute.COLLATION))))
                : column;
    }

    private Definition created(Definition table, Optional<Definition> pattern, String sql) {
        if (table.table().kind() == ObjectKind.VIEW) {
            return known.apply(table.name())
                    .map(old -> table.with(Attribute.JOBS, old.table().list(Attribute.JOBS))
                            .identified(old.id(), part -> ""))
                    .orElseGet(() -> table.identified(newId(), part -> ""));
        }
        SchemaObject self = pattern.map(
                        like -> like.table().renamed(table.name()).with(Attribute.START, List.of()))
                .orElseGet(() -> completion.newTable(table.table(), sql, databaseCollation));
        Definition complete = completion.of(new Definition(
                self,
                pattern.filter(like -> node.server().isMariaDb())
                        // Unlike MySQL, it keeps the names of checks.
                        .map(like -> like.parts().stream()
                                .filter(part -> part.kind() != ObjectKind.FOREIGN_KEY)
                                .toList())
                        .orElse(table.parts())));
        String id = newId();
        Optional<Definition> original = selection.original(table.name()).flatMap(known);
        return complete.identified(
                id,
                part -> id
                        + original.flatMap(found -> found.part(part.kind(), part.name()))
                                .filter(same -> !same.differs(Attribute.DEFINITION, part))
                                .map(StatementEffect::suffix)
                                .orElseGet(() -> "/" + newId()));
    }

    private static String suffix(SchemaObject part) {
        return part.id().substring(requireNonNull(part.parent()).length());
    }

    private Definition changed(Definition old, Definition modelled, List<DdlEvent> events, String sql) {
        Definition table = modelled;
        Set<String> placed = new HashSet<>();
        for (DdlEvent event : events) {
            if (event.subject().top().name().equals(old.name())
                    && event.action() == Action.ALTER
                    && old.table().kind() == ObjectKind.TABLE) {
                table = event.kind() == ObjectKind.TABLE
                        ? withTableClauses(table, event.object(), sql)
                        : withPartClauses(table, event);
                placed.addAll(
                        event.object().has(Attribute.AFTER)
                                ? Set.of(event.object().name().toLowerCase(Locale.ROOT))
                                : Set.of());
            }
        }
        if (events.get(0)
                        .object()
                        .text(Attribute.HINTS)
                        .toUpperCase(Locale.ROOT)
                        .contains("IGNORE")
                || sql.matches("(?is)ALTER (ONLINE )?IGNORE .*")) {
            recomputed.add(old.id());
        }
        Map<String, Integer> sizes = old.parts().stream()
                .collect(Collectors.toMap(
                        SchemaObject::id, part -> part.list(Attribute.KEY).size()));
        // A key that has lost a column is another key.
        return ColumnOrder.marked(
                old,
                completion
                        .of(table)
                        .identified(
                                old.id(),
                                part -> sizes.getOrDefault(part.id(), -1)
                                                == part.list(Attribute.KEY).size()
                                        ? part.id()
                                        : old.id() + "/" + newId()),
                placed);
    }

    private Definition withPartClauses(Definition table, DdlEvent event) {
        SchemaObject stated = event.object();
        if (event.kind() != ObjectKind.COLUMN) {
            notes.add(event.type() + " " + event.subject() + " " + stated.text(Attribute.PHYSICAL)
                    + stated.text(Attribute.CLAUSES));
            return table;
        }
        boolean restated = stated.has(Attribute.TYPE) || stated.has(Attribute.CLAUSES);
        return table.withParts(part ->
                !restated || part.kind() != ObjectKind.COLUMN || !part.name().equalsIgnoreCase(stated.name())
                        ? part
                        : part.renamed(stated.has(Attribute.TYPE) ? stated.name() : part.name())
                                .with(Attribute.PHYSICAL, stated.list(Attribute.PHYSICAL))
                                .with(
                                        Attribute.CLAUSES,
                                        stated.list(Attribute.CLAUSES).stream()
                                                .map(clause -> clause.replaceFirst("(?i)^SET ", ""))
                                                .filter(clause -> !clause.equalsIgnoreCase("VISIBLE"))
                                                .toList()));
    }

    /** A table's CLAUSES are its partitioning and each change to that since. */
    private Definition withTableClauses(Definition given, SchemaObject stated, String sql) {
        Definition table = new Definition(
                Completion.withOptions(
                        given.table(),
                        stated.list(Attribute.PHYSICAL).stream()
                                .filter(option -> !option.equalsIgnoreCase("REMOVE PARTITIONING"))
                                .toList()),
                given.parts());
        if (stated.has(Attribute.CHARACTER_SET) || stated.has(Attribute.COLLATION)) {
            table = table.with(Attribute.COLLATION, List.of(completion.collation(stated, databaseCollation)));
        }
        table = stated.has(Attribute.START) ? table.with(Attribute.START, stated.list(Attribute.START)) : table;
        List<String> partitioning = new ArrayList<>(
                stated.has(Attribute.PARTITION_BY)
                        ? Completion.partitioning(sql)
                        : table.table().list(Attribute.CLAUSES));
        for (String clause : Stream.concat(
                        stated.list(Attribute.PHYSICAL).stream(), stated.list(Attribute.CLAUSES).stream())
                .toList()) {
            Matcher convert = CONVERT.matcher(clause);
            String words = clause.toUpperCase(Locale.ROOT);
            if (convert.matches()) {
                table = converted(
                        table,
                        convert.group(2) != null
                                ? Server.plain(convert.group(2))
                                : node.server().defaultCollation(convert.group(1)));
            } else if (words.equals("REMOVE PARTITIONING")) {
                partitioning.clear();
            } else if (words.matches("(ADD|DROP) SYSTEM VERSIONING")) {
                table = table.with(
                        Attribute.OPTIONS,
                        Stream.concat(
                                        table.table().list(Attribute.OPTIONS).stream()
                                                .filter(option -> !option.equals(Completion.VERSIONING)),
                                        words.startsWith("ADD") ? Stream.of(Completion.VERSIONING) : Stream.empty())
                                .toList());
            } else if (words.matches("(?s)(ADD|DROP|REORGANIZE|COALESCE) PARTITION.*")) {
                partitioning.add(clause);
            } else if (words.matches("(?s)(ADD|DROP) PERIOD.*")) {
                notes.add("ALTER TABLE " + table.name() + " " + clause);
            }
            if (words.matches("(?s)((DROP|TRUNCATE|EXCHANGE|CONVERT) (PARTITION|TABLE)|IMPORT) .*")) {
                recomputed.add(table.id());
            }
        }
        return table.with(Attribute.CLAUSES, partitioning);
    }

    /** A text type grows if its characters do, so that as many fit as before. */
    private Definition converted(Definition table, String collation) {
        return table.with(Attribute.COLLATION, List.of(collation)).withParts(part -> {
            int size = TEXT_SIZES.indexOf(part.text(Attribute.TYPE));
            boolean grows = size >= 0
                    && node.server().mostBytes(collation) > node.server().mostBytes(part.text(Attribute.COLLATION));
            return !Completion.isText(part)
                    ? part
                    : part.with(Map.of(
                            Attribute.COLLATION,
                            List.of(collation),
                            Attribute.CHARACTER_SET,
                            List.of(),
                            Attribute.TYPE,
                            grows
                                    ? List.of(TEXT_SIZES.get(Math.min(size + 1, TEXT_SIZES.size() - 1)))
                                    : part.list(Attribute.TYPE)));
        });
    }

    /** A tool's copy that takes its table's name takes its identity too, so that the two differ by the ALTER that the tool was given. */
    private Optional<List<Definition>> swap(List<DdlEvent> events, Collection<Definition> touched) {
        if (events.size() != 2
                || !events.stream()
                        .allMatch(event -> event.type().equals("RENAME_TABLE")
                                && event.before().schema().equals(Server.SCHEMA))) {
            return Optional.empty();
        }
        String name = events.get(0).before().object().name();
        String copyName = events.get(1).before().object().name();
        if (!events.get(1).object().name().equals(name)
                || !selection.original(copyName).equals(Optional.of(name))) {
            return Optional.empty();
        }
        return known.apply(name)
                .flatMap(old -> known.apply(copyName).map(copy -> {
                    Definition heir = new Definition(copy.table().renamed(name), copy.parts())
                            .with(Attribute.JOBS, old.table().list(Attribute.JOBS))
                            .with(Attribute.START, old.table().list(Attribute.START))
                            .withParts(part -> part.list(Attribute.REFERENCES).equals(List.of(Server.SCHEMA, copyName))
                                    ? part.with(Attribute.REFERENCES, List.of(Server.SCHEMA, name))
                                    : part)
                            .identified(old.id(), part -> old.id() + suffix(part));
                    // Only gh-ost's own table shows that the copy has the same rows, and it drops those that a new
                    // unique key objects to.
                    if (known.apply("_" + name + "_ghc").isEmpty()
                            || heir.parts().stream()
                                    .anyMatch(part -> (part.kind() == ObjectKind.UNIQUE_KEY
                                                    || part.kind() == ObjectKind.PRIMARY_KEY)
                                            && !old.parts().contains(part))) {
                        recomputed.add(old.id());
                    }
                    Definition retired = new Definition(
                                    old.table().renamed(events.get(0).object().name()), old.parts())
                            .identified(copy.id(), part -> copy.id() + suffix(part));
                    return Stream.concat(
                                    Stream.of(ColumnOrder.marked(old, completion.of(heir), Set.of()), retired),
                                    touched.stream()
                                            .filter(other -> !other.id().equals(old.id())
                                                    && !other.id().equals(copy.id())))
                            .toList();
                }));
    }
}
