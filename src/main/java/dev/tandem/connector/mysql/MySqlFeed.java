package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.model.Attribute;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Feed;
import dev.tandem.spi.Resume;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;

/**
 * Hands to a {@link Group} what another reader has decoded. That reader decodes rows by the definitions that it is given
 * for its start, so the catalog is taken back to the floor and follows every statement from there.
 */
final class MySqlFeed implements Feed {
    private static final int MICROS = 1_000_000;
    private static final Pattern PART =
            Pattern.compile("(?is)(DROP|RENAME)\\s+(?:/\\*.*?\\*/\\s*)?TABLES?\\b(?:\\s+IF\\s+EXISTS\\b)?(.*)");

    private static final Pattern WITHOUT_VERB =
            Pattern.compile("(?i)((?<created>UNIQUE|OR)|(?<defined>ALGORITHM)|VIEW)\\b");
    private static final Pattern MOVE =
            Pattern.compile("(?is)(?=.*\\bRENAME\\b)(?:RENAME|ALTER)\\s+TABLES?\\s+`?([^`.\\s]+)`?\\s.*");

    /** {@code reader} is null where the rows cannot be trusted. */
    private record Described(
            Table table, Group.Mapped use, @Nullable FedTable reader) {}

    private final MySqlNode node;
    private final GtidHistory history;
    private final SkippedGtids gtids;
    private final DdlFollower schema;
    private final Texts texts;
    private final Function<ChangeSource.Listener, Group> groups;
    private final EarlierCatalog earlier = new EarlierCatalog();
    private final Map<String, Definition> ownTables;
    private final Map<TableName, Described> described = new HashMap<>();

    /** The statement whose parts are arriving, by the database that they name. */
    private final Map<String, String> pending = new LinkedHashMap<>();

    private @Nullable Group group;
    private long position;
    private long lastTime;
    private boolean alone;

    MySqlFeed(MySqlNode node, String process, Resume resume, GtidHistory history, Collection<SchemaObject> catalog) {
        String[] token = resume.token().split(";", 4);
        this.node = node;
        this.history = history;
        this.gtids = new SkippedGtids(history, node.server().isMariaDb());
        this.texts = new Texts(node);
        DdlFollower follower =
                new DdlFollower(node, EarlierCatalog.restore(catalog, token.length == 4 ? token[3] : ""));
        this.schema = follower;
        this.groups = listener ->
                new Group(node, process, new Resume(resume.after(), resume.after(), ""), history, follower, listener);
        this.ownTables = Map.of("marker", ownTable(node, "marker"), "heartbeat", ownTable(node, "heartbeat"));
        requireReadable(node.server().database());
    }

    private static Definition ownTable(MySqlNode node, String name) {
        return new Definition(
                SchemaObject.named(ObjectKind.TABLE, name),
                node.control()
                        .jdbc()
                        .query(
                                "SHOW COLUMNS FROM tandem." + name,
                                (row, number) -> SchemaObject.named(ObjectKind.COLUMN, row.getString(1))
                                        .with(Attribute.TYPE, List.of(row.getString(2)))));
    }

    /** The reader's library decodes names and statements in the JVM's character set. */
    private void requireReadable(String text) {
        if (!Charset.defaultCharset().equals(UTF_8) && !text.chars().allMatch(letter -> letter < 128)) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    node.name()
                            + ": Debezium would misread a name or a statement that is not ASCII; start java with -Dfile.encoding=UTF-8");
        }
    }

    @Override
    public Access access() {
        Configuration settings = node.connections().configuration();
        return new Access(
                settings.addresses().get(0).host,
                settings.addresses().get(0).port,
                node.server().database(),
                new BinlogTls(settings).modeName(),
                "",
                "");
    }

    @Override
    public String start() {
        return history.startSet();
    }

    @Override
    public List<Table> tables() {
        return Stream.concat(
                        ownTables.values().stream().map(table -> table("tandem", table)),
                        schema.definitions().stream()
                                .filter(table -> table.table().holdsRows())
                                .map(table -> table(node.server().database(), table)))
                .toList();
    }

    private static Table table(String database, Definition table) {
        return new Table(
                new TableName(database, table.name()),
                table.columns().stream()
                        .map(column -> new Column(column.name(), column.text(Attribute.TYPE), 0))
                        .toList());
    }

    @Override
    public void deliverTo(ChangeSource.Listener listener) {
        group = groups.apply(listener);
    }

    private Group group() {
        return requireNonNull(group);
    }

    @Override
    public void begin(String id, String place, long time, boolean isAlone) {
        boolean inDoubt = gtids.catchUp(place) && mayHaveRunXa();
        position = gtids.add(id);
        lastTime = time;
        alone = isAlone;
        group().begin(position, time, true, false);
        if (inDoubt) {
            group().recomputeAll();
        }
    }

    /** The reader takes XA PREPARE for the commit, and says nothing of how the transaction ends. */
    private boolean mayHaveRunXa() {
        Map<String, Long> status =
                new HashMap<>(Map.of("now", node.control().one(Long.class, "SELECT unix_timestamp()")));
        node.control().jdbc().query("SHOW GLOBAL STATUS WHERE variable_name IN ('Com_xa_prepare', 'Uptime')", row -> {
            status.put(row.getString(1), row.getLong(2));
        });
        long countedSince = status.getOrDefault("now", 0L) - status.getOrDefault("Uptime", 0L);
        return status.getOrDefault("Com_xa_prepare", 1L) > 0 || lastTime / MICROS < countedSince;
    }

    private Described describe(Table table) {
        Described known = described.get(table.name());
        if (known != null && known.table().equals(table)) {
            return known;
        }
        String database = table.name().schema();
        TableName place = new TableName(
                Qualifier.schemaOf(database, node.server()),
                node.server().folded(table.name().name()));
        Described fresh = new Described(
                table,
                group().map(database, place),
                (database.equals("tandem") ? Optional.ofNullable(ownTables.get(place.name())) : schema.find(place))
                        .filter(found -> !found.isVersioned()
                                && names(table(database, found)).equals(names(table)))
                        .map(found -> new FedTable(found, schema.reach().referredColumns(place), node, texts))
                        .orElse(null));
        described.put(table.name(), fresh);
        return fresh;
    }

    private static List<String> names(Table table) {
        return table.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    @Override
    public void row(Table table, RowChange.Operation operation, @Nullable Row before, @Nullable Row after) {
        endStatement();
        Described known = describe(table);
        FedTable reader = known.reader();
        if (reader == null) {
            group().hide(known.use(), "Debezium does not see its columns as the job does, or it is system-versioned");
        } else if (group().wants(known.use())) {
            group().row(known.use(), reader.change(operation, before, after));
        }
    }

    @Override
    public void truncate(Table table) {
        statement(
                table.name().schema(),
                "TRUNCATE TABLE " + Quote.name(table.name().name()));
    }

    /** DROP TABLE and RENAME TABLE arrive once for each table, the former with whole names. Other statements may arrive twice. */
    @Override
    public void statement(String database, String text) {
        String sql = withVerb(text);
        Matcher part = PART.matcher(sql);
        if (part.matches()) {
            pending.merge(
                    part.group(1).equalsIgnoreCase("DROP") ? node.server().database() : database,
                    sql,
                    (first, next) -> first + ", " + part.group(2));
        } else if (!pending.containsValue(sql)) {
            endStatement();
            pending.put(database, sql);
        }
    }

    /** The reader leaves out the first word of CREATE UNIQUE INDEX, and of a statement on views. */
    private static String withVerb(String sql) {
        Matcher start = WITHOUT_VERB.matcher(sql);
        if (!start.lookingAt()) {
            return sql;
        }
        return (start.group("created") != null
                        ? "CREATE "
                        : start.group("defined") != null ? "CREATE OR REPLACE " : "DROP ")
                + sql;
    }

    private void endStatement() {
        if (!pending.isEmpty()) {
            pending.forEach(this::follow);
            pending.clear();
        }
    }

    /** The reader does not tell whether the session was strict. */
    private void follow(String database, String sql) {
        if (!DdlFollower.isDdl(sql)) {
            if (!alone) {
                group().query(new Query(database, sql, false, 0));
            }
            return;
        }
        List<SchemaObject> before = schema.catalog();
        boolean ours = node.server().folded(database).equals(node.server().database());
        if (ours) {
            requireReadable(sql);
        }
        if (ours && sql.indexOf('\ufffd') >= 0) {
            throw gap("Debezium cannot read a statement that was not written in UTF-8");
        }
        group().query(new Query(database, sql, false, 0));
        Matcher move = MOVE.matcher(sql);
        if (!ours && move.matches() && sql.replace("`", "").contains(database + ".")) {
            // The reader names the database that a table went to, and not the session's.
            group().hide(
                            group().map(
                                            node.server().database(),
                                            new TableName(
                                                    Server.SCHEMA, node.server().folded(move.group(1)))),
                            "it may have been moved to another database");
        }
        earlier.note(position, before, schema.catalog());
        described.clear();
    }

    @Override
    public void message(String prefix, byte[] content) {
        throw new IllegalStateException("the binary log has no messages");
    }

    @Override
    public void commit(String place, long time) {
        endStatement();
        group().commit(node.server().isMariaDb() ? time : 0);
    }

    @Override
    public String token(long floor, long applied) {
        return history.token(floor, applied) + ";" + earlier.token(floor, applied);
    }

    @Override
    public Optional<String> acknowledge(long floor) {
        history.forgetUpTo(floor);
        earlier.forgetUpTo(floor);
        return Optional.empty();
    }

    @Override
    public TandemException gap(String cause) {
        return MySqlCapture.gap(node, cause);
    }
}
