package dev.tandem.connector.mysql;

import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds to a parsed definition what the server would: collations, the row key, and one spelling for each thing. */
final class Completion {
    static final String VERSIONING = "WITH SYSTEM VERSIONING";

    private static final List<String> ON = List.of("true");
    private static final Pattern TEXT = Pattern.compile("(char|varchar|\\w*text|enum|set)\\b.*", Pattern.DOTALL);
    private static final Pattern OF_PARTITIONS = Pattern.compile("(?is)(\\(|(SUB)?PARTITION|\\w+ PARTITION).*");
    private static final Pattern OPTION_NAME = Pattern.compile("(?i)(?:STORAGE (?=ENGINE))?((?:DATA |INDEX )?`?\\w+)");

    private final Server server;

    Completion(Server server) {
        this.server = server;
    }

    static boolean isText(SchemaObject column) {
        return column.kind() == ObjectKind.COLUMN
                && TEXT.matcher(column.text(Attribute.TYPE)).matches();
    }

    static boolean isAboutPartitions(String clause) {
        return OF_PARTITIONS.matcher(clause).matches();
    }

    /** The clause that ends a statement, with all its partitions, if there is one. */
    static List<String> partitioning(String statement) {
        for (Tokens in = Tokens.of(statement, Dialect.MYSQL); !in.atEnd(); in.skip()) {
            if (in.is("PARTITION", "BY")) {
                return List.of(in.rest().replaceFirst("(?i) START TRANSACTION$", ""));
            }
        }
        return List.of();
    }

    static String optionName(String option) {
        Matcher name = OPTION_NAME.matcher(option);
        return name.lookingAt() ? name.group(1).toUpperCase(Locale.ROOT) : option;
    }

    /** The table with these options in the place of its earlier ones. */
    static SchemaObject withOptions(SchemaObject table, List<String> options) {
        Map<String, String> byName = new TreeMap<>();
        Stream.concat(table.list(Attribute.OPTIONS).stream(), options.stream())
                .filter(option ->
                        !isAboutPartitions(option) && !option.matches("(?is)FORCE|(EN|DIS)ABLE KEYS|ORDER BY .*"))
                .forEach(option -> byName.put(optionName(option), option));
        return table.with(Attribute.OPTIONS, List.copyOf(byName.values()));
    }

    /** A new table's options go under OPTIONS, and its partitioning under CLAUSES: its rows are its own all the same. */
    SchemaObject newTable(SchemaObject table, String statement, String databaseCollation) {
        List<String> options = new ArrayList<>(table.list(Attribute.PHYSICAL));
        table.list(Attribute.CLAUSES)
                .forEach(clause -> options.add(clause.equalsIgnoreCase(VERSIONING) ? VERSIONING : clause));
        return withOptions(table, options)
                .with(Map.of(
                        Attribute.PHYSICAL, List.of(),
                        Attribute.PARTITION_BY, List.of(),
                        Attribute.CHARACTER_SET, List.of(),
                        Attribute.DEFINITION, List.of(),
                        Attribute.CLAUSES, table.has(Attribute.PARTITION_BY) ? partitioning(statement) : List.of(),
                        Attribute.COLLATION, List.of(collation(table, databaseCollation))));
    }

    String collation(SchemaObject object, String inherited) {
        String characterSet = Server.plain(object.text(Attribute.CHARACTER_SET));
        if (object.has(Attribute.COLLATION) && !object.text(Attribute.COLLATION).equalsIgnoreCase("DEFAULT")) {
            String name = Server.plain(object.text(Attribute.COLLATION).replaceAll("[`'\"]", ""));
            // MariaDB's newer collations can be named without their character set.
            return name.startsWith("uca1400")
                    ? (characterSet.isEmpty() ? Server.characterSetOf(inherited) : characterSet) + "_" + name
                    : name;
        }
        String plain = characterSet.isEmpty() || characterSet.equals("default")
                ? inherited
                : server.defaultCollation(characterSet);
        return object.has(Attribute.CASE_SPECIFIC) ? Server.characterSetOf(plain) + "_bin" : plain;
    }

    private Definition withChecksInColumns(Definition table) {
        Map<String, String> conditions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Predicate<SchemaObject> inColumn = part ->
                server.keepsChecksInColumns() && part.kind() == ObjectKind.CHECK && part.has(Attribute.SPELLING);
        table.parts().stream()
                .filter(inColumn)
                .forEach(check -> conditions.put(check.text(Attribute.SPELLING), check.text(Attribute.CONDITION)));
        return new Definition(
                        table.table(),
                        table.parts().stream().filter(inColumn.negate()).toList())
                .withParts(part -> part.kind() != ObjectKind.COLUMN || !conditions.containsKey(part.name())
                        ? part
                        : part.with(
                                Attribute.CLAUSES,
                                Stream.concat(
                                                part.list(Attribute.CLAUSES).stream(),
                                                Stream.of("CHECK (" + conditions.get(part.name()) + ")"))
                                        .toList()));
    }

    Definition of(Definition parsed) {
        if (parsed.table().kind() != ObjectKind.TABLE) {
            return parsed;
        }
        Definition given = withChecksInColumns(parsed);
        List<SchemaObject> parts = new ArrayList<>();
        for (SchemaObject column : given.columns()) {
            parts.add(column(column, given.table().text(Attribute.COLLATION))
                    .with(Attribute.POSITION, List.of(Integer.toString(parts.size() + 1))));
        }
        given.parts().stream()
                .filter(part -> part.kind() != ObjectKind.COLUMN)
                .map(key -> key(key, given))
                .forEach(parts::add);
        Definition table = new Definition(given.table(), parts);
        Optional<List<String>> key = rowKey(table);
        return table.with(Attribute.KEYLESS, key.isPresent() ? List.of() : ON)
                .with(
                        Attribute.KEY,
                        key.orElseGet(() -> table.columns().stream()
                                .filter(column -> !column.has(Attribute.GENERATED_AS))
                                .map(SchemaObject::name)
                                .toList()));
    }

    /** CHARACTER_SET only stays as the sign that the column names its own, which SHOW CREATE TABLE remembers. */
    private SchemaObject column(SchemaObject column, String tableCollation) {
        String collation = isText(column) ? collation(column, tableCollation) : "";
        boolean own = column.has(Attribute.CHARACTER_SET) || column.has(Attribute.CASE_SPECIFIC);
        String type = column.text(Attribute.TYPE);
        if (collation.equals("binary") && !type.matches("(?s)(enum|set).*")) {
            type = type.replace("char", "binary").replace("text", "blob");
            collation = "";
        }
        return column.with(Map.of(
                Attribute.TYPE, List.of(type),
                Attribute.CASE_SPECIFIC, List.of(),
                Attribute.GENERATED, column.has(Attribute.GENERATED_AS) ? column.list(Attribute.GENERATED) : List.of(),
                Attribute.COLLATION, collation.isEmpty() ? List.of() : List.of(collation),
                Attribute.CHARACTER_SET,
                        own && !collation.isEmpty() ? List.of(Server.characterSetOf(collation)) : List.of()));
    }

    private static SchemaObject key(SchemaObject given, Definition table) {
        boolean unique = given.kind() == ObjectKind.INDEX && given.has(Attribute.UNIQUE);
        SchemaObject key = new SchemaObject(
                        given.id(),
                        unique ? ObjectKind.UNIQUE_KEY : given.kind(),
                        given.parent(),
                        given.name(),
                        given.attributes())
                .with(Attribute.UNIQUE, List.of())
                .with(Attribute.BACKING_INDEX, List.of())
                .with(
                        Attribute.KEY,
                        given.list(Attribute.KEY).stream()
                                .map(name -> table.part(ObjectKind.COLUMN, name)
                                        .map(SchemaObject::name)
                                        .orElse(name))
                                .toList());
        return key.with(Attribute.DEFINITION, List.of(DefinitionSql.essence(key)));
    }

    /** The primary key, or else the first by name of the unique keys that tell all rows apart. */
    private static Optional<List<String>> rowKey(Definition table) {
        return Stream.concat(
                        table.ofKind(ObjectKind.PRIMARY_KEY).stream(),
                        table.ofKind(ObjectKind.UNIQUE_KEY).stream().sorted(Comparator.comparing(SchemaObject::name)))
                .map(key -> key.list(Attribute.KEY))
                .filter(names -> names.stream()
                        .allMatch(name -> table.part(ObjectKind.COLUMN, name)
                                .filter(column -> column.has(Attribute.NOT_NULL) && !column.has(Attribute.GENERATED_AS))
                                .isPresent()))
                .findFirst();
    }
}
