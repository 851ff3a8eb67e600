package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.ExistingRows;
import dev.tandem.config.JobSettings;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.translate.Types;
import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.SqlLoader;
import dev.tandem.jdbc.TextLines;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Connector;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.Target;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a copy with COPY, and publishes it in one transaction. */
final class PostgresLoader extends SqlLoader {
    private static final int LEASE_CLASS = 0x54616e63;
    private static final int ALONE_CLASS = 0x54616e61;
    private static final int ROWS_PER_BATCH = 1000;
    private static final int BYTES_PER_BATCH = 4 << 20;

    /** Their binary form holds numbers that only mean something on the server that gave them. */
    private static final Pattern LOCAL_TYPE = Pattern.compile("reg.*|aclitem.*|.*\\..*");

    private final JobSettings job;
    private final Rights rights;
    private final FreshSql sql;

    PostgresLoader(Link link, String node, JobSettings job, Supplier<TableName> journal, Rights rights) {
        super(link, node, Dialect.POSTGRESQL, journal);
        this.job = job;
        this.rights = rights;
        this.sql = new FreshSql(link, rights);
        // After a crash the journal and the rows still agree, and the run's last commit does wait for the disk.
        link.execute(
                "SET synchronous_commit = off; SET check_function_bodies = off; SET work_mem = '32MB'; SET maintenance_work_mem = '256MB'");
    }

    @Override
    public void lease() {
        try {
            link.execute("SET LOCAL lock_timeout = '3s'; " + lock("lock", LEASE_CLASS, job.name())
                    + (job.share() == null ? "" : lock("lock_shared", LEASE_CLASS, job.wholeName())));
        } catch (DatabaseException e) {
            throw e.kind() == DatabaseException.Kind.CONTENTION ? inUse(job) : e;
        }
    }

    private static String lock(String verb, int kind, String name) {
        return "SELECT pg_advisory_" + verb + "(" + kind + ", " + name.hashCode() + "); ";
    }

    @Override
    public void alone(Runnable work) {
        link.execute(
                "SET LOCAL lock_timeout = '" + TURN.toSeconds() + "s'; " + lock("lock", ALONE_CLASS, job.wholeName()));
        work.run();
        link.execute(lock("unlock", ALONE_CLASS, job.wholeName()));
    }

    @Override
    public void recordDurably(String step) {
        link.execute("RESET synchronous_commit");
        super.recordDurably(step);
    }

    /** A sequence that a default names may not be there yet. */
    @Override
    public boolean accepts(List<SchemaObject> columns) {
        return takes(
                columns.stream()
                        .map(column -> column.text(Attribute.DEFAULT).startsWith("nextval(")
                                ? column.with(Attribute.DEFAULT, List.of())
                                : column)
                        .toList(),
                CreateSql::column,
                "DROP TABLE pg_temp.");
    }

    @Override
    public void check(List<Target> targets) {
        boolean foreign = Connector.crossesEngines(job);
        for (Target target : targets) {
            target.cells().stream()
                    .filter(cell -> Rounding.wouldRound(
                            cell.type(), Types.of(cell.to().text(Attribute.TYPE), Dialect.POSTGRESQL), foreign))
                    .findFirst()
                    .ifPresent(cell -> {
                        throw new MisfitException(
                                "%s: column %s of %s is %s, which would round values of %s; widen it, or exclude it"
                                        .formatted(
                                                node,
                                                cell.to().name(),
                                                target.name(),
                                                cell.to().text(Attribute.TYPE),
                                                cell.from().text(Attribute.TYPE)));
                    });
        }
        targets.stream()
                .map(target -> target.settings().map())
                .filter(map -> !map.isEmpty())
                .distinct()
                .forEach(map -> {
                    if (link.texts("SELECT 1 FROM pg_tablespace WHERE spcname = ?", map)
                            .isEmpty()) {
                        throw TandemException.refused(
                                "UNKNOWN_MAP",
                                node + " has no tablespace " + map
                                        + ", which is what a map is here; create it, or correct map");
                    }
                });
        requireUnreferenced(targets);
        targets.stream()
                .filter(target -> target.fate() == Target.Fate.RECREATE)
                .forEach(target -> link.texts(
                                "SELECT ev_class::regclass::text FROM pg_depend JOIN pg_rewrite r ON classid = r.tableoid AND objid = r.oid WHERE refobjid = to_regclass(?) AND ev_class <> refobjid",
                                quoted(target.name()))
                        .forEach(view -> {
                            throw inTheWay(target.name(), "view " + view);
                        }));
        List<Target> filled = targets.stream()
                .filter(target -> target.fate() == Target.Fate.FILL)
                .toList();
        if (!filled.isEmpty() && !canSuspend(filled)) {
            requireHarmlessRules(filled);
        }
    }

    private String[] holders(Collection<Target> targets) {
        return targets.stream().map(target -> quoted(target.holder())).toArray(String[]::new);
    }

    /** The replica role would also let duplicates into a deferrable key. */
    private boolean canSuspend(Collection<Target> targets) {
        return rights.maySuspendRules
                && link.texts(
                                "SELECT 1 FROM pg_constraint WHERE conrelid IN (SELECT to_regclass(unnest(?::text[]))) AND condeferrable AND contype IN ('p', 'u', 'x')",
                                (Object) holders(targets))
                        .isEmpty();
    }

    private void requireHarmlessRules(List<Target> targets) {
        Set<TableName> replaced = targets.stream()
                .filter(target -> target.mode() == ExistingRows.REPLACE)
                .map(Target::holder)
                .collect(Collectors.toSet());
        Stream.concat(
                        link.texts("""
                                SELECT format('trigger %I on %s would fire', tgname, tgrelid::regclass)
                                FROM unnest(?::text[]) name LEFT JOIN pg_partition_tree(to_regclass(name)) part ON true
                                JOIN pg_trigger ON tgrelid = coalesce(part.relid, to_regclass(name)) WHERE NOT tgisinternal AND tgenabled = 'O'""", (Object) holders(targets)).stream(),
                        references(replaced).stream()
                                .filter(key -> key.acts() && !replaced.contains(key.child()))
                                .map(key -> "foreign key " + key.name() + " would change rows of " + key.child()))
                .findFirst()
                .ifPresent(problem -> {
                    throw TandemException.refused(
                            "TRIGGER_FIRES",
                            node + ": " + problem + " during the copy; "
                                    + (rights.maySuspendRules
                                            ? "disable it, or make the job's tables do without deferrable keys"
                                            : "disable it, or run GRANT SET ON PARAMETER session_replication_role TO the job's user"));
                });
    }

    private void run(Stream<String> statements) {
        link.execute(statements.collect(joining(";\n")));
    }

    @Override
    public void define(List<DdlEvent> events) {
        DdlEvent first = events.get(0);
        if (first.kind() == ObjectKind.VIEW && first.action() == DdlEvent.Action.CREATE) {
            view(first);
        } else {
            run(events.stream().flatMap(event -> sql.of(event).stream()));
        }
    }

    /** A translated query names its tables without a schema. A view that is replaced cannot lose or change a column. */
    private void view(DdlEvent event) {
        List<String> statements = sql.of(event);
        String creation = "EXECUTE " + Quote.text(statements.get(0));
        String block = !event.object().has(Attribute.REPLACES)
                ? creation
                : creation + "; EXCEPTION WHEN invalid_table_definition THEN DROP VIEW "
                        + ObjectSql.top(event.subject()) + "; " + creation;
        run(Stream.concat(
                Stream.of(
                        "SET LOCAL search_path = " + Quote.name(event.subject().schema()),
                        "DO " + Quote.text("BEGIN " + block + "; END"),
                        "SET LOCAL search_path = " + Connections.SEARCH_PATH),
                statements.stream().skip(1)));
    }

    @Override
    public void createStage(Target target, boolean becomesTable, boolean large) {
        run(sql.stage(target, becomesTable).stream());
    }

    @Override
    public boolean takesRaw(Target target) {
        return target.cells().stream()
                .allMatch(cell -> !cell.from().differs(Attribute.TYPE, cell.to())
                        && !LOCAL_TYPE.matcher(cell.to().text(Attribute.TYPE)).matches());
    }

    @Override
    public long load(Target target, Snapshot.Lines rows, Way way) {
        String into = quoted(target.stage())
                + (target.cells().isEmpty() ? "" : " " + Names.list(target.cellNames(), Dialect.POSTGRESQL));
        return way == Way.BATCHED
                ? insert(into, target.cells().size(), rows)
                : CopyStream.in(
                        link, "COPY " + into + " FROM STDIN" + (way == Way.RAW ? " (FORMAT binary)" : ""), rows);
    }

    private long insert(String into, int width, Snapshot.Lines rows) {
        return link.call(connection -> {
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO " + into + " VALUES (?" + ", ?".repeat(width - 1) + ")")) {
                long count = 0;
                long bytes = 0;
                for (byte[] line = rows.next(); line != null; line = rows.next()) {
                    Row.Cells cells = TextLines.read(line, 0).cells();
                    for (int place = 1; cells.next(); place++) {
                        insert.setObject(place, cells.text(), java.sql.Types.OTHER);
                    }
                    insert.addBatch();
                    bytes += line.length;
                    if (++count % ROWS_PER_BATCH == 0 || bytes >= BYTES_PER_BATCH) {
                        insert.executeBatch();
                        bytes = 0;
                    }
                }
                insert.executeBatch();
                return count;
            }
        });
    }

    @Override
    public void adopt(List<Target> targets) {
        String old = targets.stream()
                .filter(target -> target.fate() == Target.Fate.RECREATE)
                .map(target -> quoted(target.name()))
                .collect(joining(", "));
        run(Stream.concat(
                old.isEmpty() ? Stream.empty() : Stream.of("DROP TABLE " + old),
                targets.stream().flatMap(target -> sql.adoption(target).stream())));
    }

    @Override
    public void advanceCounters(Target target) {
        for (Target.Cell cell : target.cells()) {
            SchemaObject column = cell.to();
            Matcher sequence =
                    Pattern.compile("nextval\\(('.*')(::regclass)?\\)").matcher(column.text(Attribute.DEFAULT));
            if (cell.type().family().isNumber() && (column.has(Attribute.IDENTITY) || sequence.matches())) {
                String advance = """
                        SELECT setval(seqrelid, least(seqmax, last)::int8) FROM pg_sequence, (SELECT greatest(max(%s), %s) FROM %s) AS found (last)
                        WHERE seqrelid = %s::regclass AND seqincrement > 0 AND last >= coalesce(pg_sequence_last_value(seqrelid), seqstart)""".formatted(
                                Quote.name(column.name()),
                                cell.from().has(Attribute.COUNTER) ? cell.from().text(Attribute.COUNTER) : "NULL",
                                quoted(target.name()),
                                sequence.matches()
                                        ? sequence.group(1)
                                        : "pg_get_serial_sequence(" + Quote.text(quoted(target.name())) + ", "
                                                + Quote.text(column.name()) + ")");
                if (job.share() != null && sequence.matches()) {
                    // Tables of two shares can draw on one sequence, and the slower one would set it back.
                    alone(() -> link.execute(advance));
                } else {
                    link.execute(advance);
                }
            }
        }
    }

    @Override
    protected String quoted(TableName table) {
        return Quote.name(table);
    }

    @Override
    protected List<Reference> references(Set<TableName> tables) {
        return link.jdbc()
                .query(
                        """
                WITH given AS (SELECT to_regclass(unnest(?::text[]))::oid AS id)
                SELECT conname, (pg_identify_object_as_address('pg_class'::regclass, conrelid, 0)).object_names,
                       ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k JOIN pg_attribute ON attrelid = conrelid AND attnum = k ORDER BY ordinality),
                       (pg_identify_object_as_address('pg_class'::regclass, confrelid, 0)).object_names,
                       ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k JOIN pg_attribute ON attrelid = confrelid AND attnum = k ORDER BY ordinality),
                       confdeltype NOT IN ('a', 'r')
                FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND convalidated
                  AND (conrelid IN (SELECT id FROM given) OR confrelid IN (SELECT id FROM given))""",
                        (row, number) -> new Reference(
                                row.getString(1),
                                name(row, 2),
                                texts(row, 3),
                                name(row, 4),
                                texts(row, 5),
                                row.getBoolean(6)),
                        (Object) tables.stream().map(Quote::name).toArray(String[]::new));
    }

    private static List<String> texts(ResultSet row, int place) throws SQLException {
        return List.of((String[]) row.getArray(place).getArray());
    }

    private static TableName name(ResultSet row, int place) throws SQLException {
        return new TableName(texts(row, place).get(0), texts(row, place).get(1));
    }

    @Override
    protected boolean suspendRules(Collection<Target> targets) {
        boolean suspends = canSuspend(targets);
        link.execute(suspends ? "SET LOCAL session_replication_role = replica" : "SET CONSTRAINTS ALL DEFERRED");
        return suspends;
    }

    @Override
    protected void resumeRules() {
        link.execute("SET LOCAL session_replication_role = DEFAULT");
    }

    @Override
    protected String own(Target target) {
        return (target.table().object().holdsRows() ? "ONLY " : "") + quoted(target.name());
    }

    @Override
    protected String update(Target target, List<String> columns, String condition) {
        return "UPDATE " + own(target) + " t SET "
                + columns.stream().map(column -> column + " = s." + column).collect(joining(", ")) + " FROM "
                + quoted(target.stage()) + " s WHERE " + condition;
    }

    @Override
    protected String deleteStaged(Target target, String condition) {
        return "DELETE FROM " + quoted(target.stage()) + " s USING " + own(target) + " t WHERE " + condition;
    }

    @Override
    protected String insertClause() {
        return " OVERRIDING SYSTEM VALUE";
    }
}
