package dev.tandem.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tandem.support.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A table with random columns and rows, and differences between its two copies that are known. Column n numbers the rows. */
final class RandomTable {
    private static final int NULL = -1;
    private static final List<String> WORDS =
            List.of("apple", "Birch", "Élan", "_moss", "Yew", "7up", "aa", "z z", "😀", "o''k", "");

    /** Some builds have no ICU. */
    private static final String SPOKEN = """
            DO 'BEGIN CREATE COLLATION IF NOT EXISTS spoken FROM "und-x-icu";
                EXCEPTION WHEN undefined_object THEN CREATE COLLATION IF NOT EXISTS spoken FROM "POSIX"; END';""";

    /** A line of types.txt. */
    record Type(String postgres, String mysql, List<String> values) {
        static List<Type> all() throws IOException {
            return Files.readAllLines(Path.of("src/test/resources/comparisons/types.txt")).stream()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(" \\| "))
                    .map(parts -> new Type(parts[0], parts[1], List.of(parts[2].split("; "))))
                    .toList();
        }

        String literal(int value, Engine engine, Random random) {
            if (value == NULL) {
                return "NULL";
            }
            String[] byEngine = values.get(value).split(" @ ");
            String[] spellings = byEngine[engine == Engine.POSTGRESQL ? 0 : byEngine.length - 1].split(" ~ ");
            return spellings[random.nextInt(spellings.length)];
        }
    }

    enum Key {
        DENSE("k bigint", "k", n -> Integer.toString(n - 20)),
        SKEWED("k bigint", "k", n -> Long.toString(n % 7 == 0 ? -((long) n << 40) : n)),
        DECIMAL("k decimal(12,2)", "k", n -> (n - 30) + ".25"),
        UUIDS("k uuid", "k", n -> "'" + UUID.nameUUIDFromBytes(("" + n).getBytes(UTF_8)) + "'"),
        TEXT("k varchar(20)", "k", n -> "'" + WORDS.get(n % WORDS.size()) + n + "'"),
        COMPOSITE(
                "k int, w varchar(20)",
                "k, w",
                n -> (n % 50 == 0 ? 2 : 1) + ", '" + WORDS.get(n % WORDS.size()) + n + "'"),
        MOMENT("k timestamp", "k", n -> "'" + LocalDate.of(2020, 1, 1).plusDays(n / 3) + " 0" + n % 3 + ":00:00'"),
        NONE("k int", "", n -> n % 5 == 0 ? "NULL" : "1");

        final String columns;
        final String names;
        final IntFunction<String> literal;

        Key(String columns, String names, IntFunction<String> literal) {
            this.columns = columns;
            this.names = names;
            this.literal = literal;
        }
    }

    private record Line(int n, List<Integer> values) {}

    final String name;

    /** Such as "different 7 [c0]" and "only-in-source 9". */
    final List<String> planted = new ArrayList<>();

    long equalRows;

    private final Random random;
    private final Key key;
    private final List<Type> types;
    private final List<Line> source = new ArrayList<>();
    private final List<Line> target = new ArrayList<>();

    RandomTable(String name, Key key, List<Type> types, Random random) {
        this.name = name;
        this.key = key;
        this.types = types;
        this.random = random;
        int rarity = List.of(3, 30, 1000).get(random.nextInt(3));
        for (int n = random.nextInt(200); n > 0; n--) {
            Line line = new Line(
                    n,
                    types.stream()
                            .map(type -> random.nextInt(type.values().size() + 1) - 1)
                            .toList());
            if (key == Key.NONE && random.nextInt(4) == 0) {
                addToBoth(line);
            }
            plant(line, random.nextInt(rarity) == 0 ? random.nextInt(4) : -1);
        }
    }

    private void addToBoth(Line line) {
        source.add(line);
        target.add(line);
        equalRows++;
    }

    private void plant(Line line, int kind) {
        if (kind < 0) {
            addToBoth(line);
        } else if (kind < 2) {
            (kind == 0 ? source : target).add(line);
            planted.add((kind == 0 ? "only-in-source " : "only-in-target ") + line.n());
        } else {
            int column = random.nextInt(types.size());
            int choices = types.get(column).values().size() + 1;
            List<Integer> changed = new ArrayList<>(line.values());
            changed.set(column, (changed.get(column) + 2 + random.nextInt(choices - 1)) % choices - 1);
            source.add(line);
            target.add(new Line(line.n(), changed));
            planted.addAll(
                    key == Key.NONE
                            ? List.of("only-in-source " + line.n(), "only-in-target " + line.n())
                            : List.of("different " + line.n() + " [c" + column + "]"));
        }
    }

    /** Makes and fills one side's copy, with each side's own choice of collation and of spellings. */
    String script(boolean ofSource, Engine engine) {
        boolean postgres = engine == Engine.POSTGRESQL;
        List<String> collations = postgres ? List.of("\"C\"", "spoken") : List.of("utf8mb4_bin", "utf8mb4_general_ci");
        String keyColumns =
                key.columns.replace("varchar(20)", "varchar(20) COLLATE " + collations.get(random.nextInt(2)));
        if (!postgres) {
            keyColumns = keyColumns
                    .replace("timestamp", "datetime")
                    .replace("uuid", engine == Engine.MARIADB && random.nextBoolean() ? "uuid" : "char(36)");
        }
        List<Line> lines = new ArrayList<>(ofSource ? source : target);
        Collections.shuffle(lines, random);
        return (postgres ? SPOKEN + "SET TimeZone = 'UTC';" : "SET time_zone = '+00:00';")
                + "CREATE TABLE %s (n int NOT NULL, %s%s%s);\n"
                        .formatted(
                                name,
                                keyColumns,
                                IntStream.range(0, types.size())
                                        .mapToObj(i -> ", c" + i + " "
                                                + (postgres
                                                        ? types.get(i).postgres()
                                                        : types.get(i).mysql()))
                                        .collect(joining()),
                                key == Key.NONE ? "" : ", PRIMARY KEY (" + key.names + ")")
                + (lines.isEmpty()
                        ? ""
                        : lines.stream()
                                .map(line -> tuple(line, engine))
                                .collect(joining(",\n", "INSERT INTO " + name + " VALUES ", ";\n")));
    }

    private String tuple(Line line, Engine engine) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> types.get(i).literal(line.values().get(i), engine, random))
                .collect(joining(", ", "(" + line.n() + ", " + key.literal.apply(line.n()) + ", ", ")"));
    }
}
