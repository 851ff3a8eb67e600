package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;

import dev.tandem.jdbc.Link;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server is, and the collations that it knows. */
final class Server {
    /** The name under which the node's database appears to the job, so that it pairs with PostgreSQL's default schema and with any other database. */
    static final String SCHEMA = "public";

    record Collation(String name, String characterSet, int mostBytes) {}

    /** For a collation that only the other product or a later version has: the nearest ones, best first. */
    private static final Map<Pattern, List<String>> NEAREST = Map.of(
            Pattern.compile("utf8mb4_(0900|nopad)_bin"), List.of("utf8mb4_0900_bin", "utf8mb4_nopad_bin"),
            Pattern.compile("utf8mb4_(\\w*0900|uca1400\\w*)_as_cs\\w*"),
                    List.of("utf8mb4_0900_as_cs", "utf8mb4_uca1400_nopad_as_cs", "utf8mb4_nopad_bin"),
            Pattern.compile("utf8mb4_(\\w*0900|uca1400\\w*)_as_ci"),
                    List.of("utf8mb4_0900_as_ci", "utf8mb4_uca1400_nopad_as_ci", "utf8mb4_nopad_bin"),
            Pattern.compile("utf8mb4_\\w*(0900|nopad)\\w*(?<!_as)_ci"),
                    List.of("utf8mb4_0900_ai_ci", "utf8mb4_uca1400_nopad_ai_ci", "utf8mb4_unicode_520_nopad_ci"),
            Pattern.compile("utf8mb4_uca1400_ai_ci"), List.of("utf8mb4_unicode_520_ci"),
            Pattern.compile("utf8mb3_uca1400_ai_ci"), List.of("utf8mb3_unicode_520_ci"));

    private final String database;
    private final String version;
    private final boolean foldsNames;
    private final boolean foreignPeer;
    private final long largestPacket;
    private final Map<Integer, Collation> byId = new HashMap<>();
    private final Map<String, Collation> byName = new HashMap<>();
    private final Map<String, String> defaults = new HashMap<>();

    Server(Link link, String database, boolean foreignPeer) {
        this.foreignPeer = foreignPeer;
        this.version = link.one(String.class, "SELECT version()");
        this.foldsNames = link.one(Integer.class, "SELECT @@lower_case_table_names") == 1;
        this.database = foldsNames ? database.toLowerCase(Locale.ROOT) : database;
        this.largestPacket = link.one(Long.class, "SELECT @@max_allowed_packet");
        boolean fullNames = isMariaDb() && isAtLeast(10, 10);
        link.jdbc()
                .query(
                        """
                SELECT c.id, c.%s, c.character_set_name, s.maxlen, s.default_collate_name
                FROM information_schema.%s c JOIN information_schema.character_sets s USING (character_set_name)""".formatted(
                                        fullNames ? "full_collation_name" : "collation_name",
                                        fullNames ? "collation_character_set_applicability" : "collations"),
                        row -> {
                            Collation collation =
                                    new Collation(plain(row.getString(2)), plain(row.getString(3)), row.getInt(4));
                            byId.put(row.getInt(1), collation);
                            byName.put(collation.name(), collation);
                            defaults.put(collation.characterSet(), plain(row.getString(5)));
                        });
    }

    /** A character set's or a collation's name in its one spelling. */
    static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("^utf8(?=_|$)", "utf8mb3");
    }

    static String characterSetOf(String collation) {
        return collation.replaceFirst("_.*", "");
    }

    String database() {
        return database;
    }

    String version() {
        return version;
    }

    String product() {
        return isMariaDb() ? "MariaDB" : "MySQL";
    }

    boolean isMariaDb() {
        return version.contains("MariaDB");
    }

    /** MariaDB keeps a check that stood in a column's definition as part of the column. Another engine needs it as a constraint. */
    boolean keepsChecksInColumns() {
        return isMariaDb() && !foreignPeer;
    }

    boolean isAtLeast(int... wanted) {
        return Arrays.compare(
                        Stream.of(version.replaceFirst("[^\\d.].*", "").split("\\.", -1))
                                .mapToInt(Integer::parseInt)
                                .toArray(),
                        wanted)
                >= 0;
    }

    /** A table's or a database's name as the server keeps it. */
    String folded(String name) {
        return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
    }

    long largestPacket() {
        return largestPacket;
    }

    Optional<Collation> collation(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    int mostBytes(String collation) {
        return byName.containsKey(collation)
                ? requireNonNull(byName.get(collation)).mostBytes()
                : 4;
    }

    String defaultCollation(String characterSet) {
        return defaults.getOrDefault(plain(characterSet), plain(characterSet));
    }

    /** The collation itself, or the nearest one that this server has. */
    String nearest(String collation) {
        return byName.containsKey(collation)
                ? collation
                : NEAREST.entrySet().stream()
                        .filter(entry -> entry.getKey().matcher(collation).matches())
                        .flatMap(entry -> entry.getValue().stream())
                        .filter(byName::containsKey)
                        .findFirst()
                        .orElse(collation);
    }
}
