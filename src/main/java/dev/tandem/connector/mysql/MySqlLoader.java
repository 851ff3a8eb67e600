package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.CopyShare;
import dev.tandem.jdbc.SqlLoader;
import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.Stages;
import dev.tandem.spi.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes a copy without foreign key checks or actions, and checks the keys by query before it commits. Its DDL commits by itself. */
final class MySqlLoader extends SqlLoader {
    private static final Duration LEASE = Duration.ofSeconds(3);

    /** A share's number has up to four digits. */
    private static final String RUNNING_SHARES = """
            WITH RECURSIVE pair (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM pair WHERE n < 99)
            SELECT 1 FROM pair high, pair low WHERE is_used_lock(concat(?, high.n * 100 + low.n)) IS NOT NULL LIMIT 1""";

    private final MySqlNode site;
    private final DefinitionSql sql;
    private final Map<String, String> variables = new HashMap<>();

    MySqlLoader(MySqlNode site, Supplier<TableName> journal) {
        super(site.connections().openForLoading(), site.name(), Dialect.MYSQL, journal);
        this.site = site;
        this.sql = new DefinitionSql(site.server());
        link.execute(
                "SET foreign_key_checks = 0, lock_wait_timeout = 30, innodb_lock_wait_timeout = 30, net_read_timeout = 3600, sql_notes = 1, "
                        + Trigger.VARIABLE + " = " + Quote.text(site.job().name())
                        + " /*!80000 , explicit_defaults_for_timestamp = 1 */");
        link.jdbc()
                .query(
                        "SHOW VARIABLES WHERE variable_name IN ('local_infile', 'innodb_autoinc_lock_mode', 'sql_require_primary_key', 'innodb_force_primary_key')",
                        row -> {
                            variables.put(row.getString(1), row.getString(2));
                        });
    }

    private boolean isOn(String variable) {
        return "ON".equals(variables.get(variable));
    }

    /** MySQL has no shared lock. A share holds one of its own and only passes through the job's; the whole job looks for each share's. */
    @Override
    public void lease() {
        CopyShare one = site.job().share();
        if (one != null) {
            lock(" " + one.share().index(), LEASE);
            lock("", LEASE);
            unlock("");
            return;
        }
        lock("", LEASE);
        if (!link.texts(RUNNING_SHARES, lockName(" ")).isEmpty()) {
            throw inUse(site.job());
        }
    }

    @Override
    public void alone(Runnable work) {
        lock(" alone", TURN);
        work.run();
        unlock(" alone");
    }

    private String lockName(String ending) {
        return "tandem copy "
                + Quote.digest(site.connections().database() + "/" + site.job().wholeName()) + ending;
    }

    private void lock(String ending, Duration patience) {
        if (link.one(Integer.class, "SELECT coalesce(get_lock(?, ?), 0)", lockName(ending), patience.toSeconds())
                == 0) {
            throw inUse(site.job());
        }
    }

    private void unlock(String ending) {
        link.texts("SELECT release_lock(?)", lockName(ending));
    }

    @Override
    public boolean accepts(List<SchemaObject> columns) {
        return takes(
                columns,
                column -> sql.column(
                        column.with(Attribute.IDENTITY, List.of()), SchemaObject.named(ObjectKind.TABLE, "")),
                "DROP TEMPORARY TABLE ");
    }

    @Override
    public void check(List<Target> targets) {
        requireUnreferenced(targets);
        List<String> filled = targets.stream()
                .filter(target -> target.fate() == Target.Fate.FILL)
                .map(target -> target.holder().name())
                .toList();
        if (filled.isEmpty()) {
            return;
        }
        Trigger.on(link, filled).stream()
                .filter(trigger -> filled.contains(trigger.table()) && trigger.firesForTandem())
                .findFirst()
                .ifPresent(trigger -> {
                    throw TandemException.refused(
                            "TRIGGER_FIRES", node + ": " + trigger.problem() + "; " + Trigger.FIX);
                });
        link
                .texts(
                        "SELECT t.table_name FROM information_schema.tables t JOIN information_schema.engines e USING (engine) WHERE t.table_schema = database() AND e.transactions <> 'YES'")
                .stream()
                .filter(filled::contains)
                .findFirst()
                .ifPresent(table -> {
                    throw new MisfitException(node + ": table " + table
                            + " cannot roll back, so a failure would lose its rows; make it an InnoDB table");
                });
    }

    @Override
    public void define(List<DdlEvent> events) {
        DdlEvent first = events.get(0);
        if (first.kind() == ObjectKind.VIEW) {
            link.execute(DefinitionSql.view(first.object(), ""));
        } else if (first.kind().isRoutine()) {
            Routines.create(link, first.object());
        } else {
            run(new LiveCatalog(link, site.server()).find(first.subject().top().name()), events);
        }
    }

    private void run(Optional<Definition> live, List<DdlEvent> events) {
        TableStatement statement = new TableStatement(live, DdlWriter.Mode.FILL_IN, sql);
        try {
            for (DdlEvent event : events) {
                SchemaObject key = event.object();
                // The server does not look at the rows, since the checks are off.
                if (statement.add(event) && key.kind() == ObjectKind.FOREIGN_KEY) {
                    requireParents(new Reference(
                            key.name(),
                            event.subject().topName(),
                            key.list(Attribute.KEY),
                            new TableName(
                                    key.list(Attribute.REFERENCES).get(0),
                                    key.list(Attribute.REFERENCES).get(1)),
                            key.list(Attribute.REFERENCED_KEY),
                            false));
                }
            }
        } catch (TableStatement.Refusal e) {
            throw TandemException.refused("DDL_REFUSED", node + ": " + e.getMessage());
        }
        statement.statements().forEach(link::execute);
    }

    @Override
    public void createStage(Target target, boolean becomesTable, boolean large) {
        if (!becomesTable) {
            SchemaObject stage =
                    SchemaObject.named(ObjectKind.TABLE, target.stage().name());
            link.execute("CREATE TABLE " + quoted(target.stage())
                    + target.stagedColumns().stream()
                            .map(column -> sql.column(column, stage))
                            .collect(joining(
                                    ", ",
                                    " (",
                                    isOn("sql_require_primary_key") || isOn("innodb_force_primary_key")
                                            ? ", " + Stages.ROW_NUMBER + " bigint AUTO_INCREMENT PRIMARY KEY"
                                            : ""))
                    + ") ENGINE = InnoDB");
            return;
        }
        List<String> counted = target.columns().stream()
                .filter(column -> column.has(Attribute.IDENTITY))
                .map(SchemaObject::name)
                .toList();
        Predicate<SchemaObject> needed = key -> key.kind() == ObjectKind.PRIMARY_KEY
                || (key.kind() != ObjectKind.FOREIGN_KEY
                        && key.has(Attribute.KEY)
                        && counted.contains(key.list(Attribute.KEY).get(0)));
        try {
            create(
                    target,
                    needed.or(key -> key.kind() == ObjectKind.CHECK
                            || (!large && (key.kind() == ObjectKind.UNIQUE_KEY || key.kind() == ObjectKind.INDEX))));
        } catch (DatabaseException e) {
            if (!e.isRejection()) {
                throw e;
            }
            // The others are tried one by one once the table is there.
            create(target, needed);
        }
    }

    private void create(Target target, Predicate<SchemaObject> keys) {
        SchemaObject table = target.table().object();
        String map = target.settings().map();
        // A stage must roll back with the journal.
        List<String> options = Stream.concat(
                        table.list(Attribute.OPTIONS).stream()
                                .filter(
                                        option -> !option.matches(
                                                "(?i)(ENGINE|TABLESPACE|(DATA|INDEX) DIRECTORY|PAGE_CHECKSUM|TRANSACTIONAL|ROW_FORMAT\\W+(FIXED|PAGE))\\b.*")),
                        Stream.of("ENGINE = InnoDB" + (map.isEmpty() ? "" : " TABLESPACE " + Quote.name(map))))
                .toList();
        Located stage =
                new Located(table.renamed(target.stage().name()).with(Attribute.OPTIONS, options), Server.SCHEMA, null);
        run(
                Optional.empty(),
                Stream.concat(
                                Stream.of(DdlEvent.create(stage, target.columns())),
                                target.parts().stream()
                                        .filter(part -> part.kind() != ObjectKind.COLUMN)
                                        .filter(keys)
                                        .map(key -> DdlEvent.create(stage.part(key), List.of())))
                        .toList());
    }

    @Override
    public boolean takesRaw(Target target) {
        return false;
    }

    /** In the older lock modes, LOAD DATA keeps the other workers off a table with a counter. */
    @Override
    public long load(Target target, Snapshot.Lines rows, Way way) {
        boolean locks = !"2".equals(variables.get("innodb_autoinc_lock_mode"))
                && target.fate() != Target.Fate.FILL
                && target.columns().stream().anyMatch(column -> column.has(Attribute.IDENTITY));
        return way == Way.BULK && isOn("local_infile") && !locks
                ? LoadData.run(link, node, target, rows)
                : new Inserts(
                                link,
                                site,
                                quoted(target.stage()),
                                target.cells().stream()
                                        .map(cell -> Optional.of(new Codec(cell.to())))
                                        .toList(),
                                "")
                        .addAll(rows);
    }

    @Override
    public void adopt(List<Target> targets) {
        List<Target> replacing = targets.stream()
                .filter(target -> target.fate() == Target.Fate.RECREATE)
                .toList();
        link.execute(Stream.concat(
                        replacing.stream()
                                .map(target ->
                                        quoted(target.name()) + " TO " + quoted(Stages.beside(target.stage(), "old"))),
                        targets.stream().map(target -> quoted(target.stage()) + " TO " + quoted(target.name())))
                .collect(joining(", ", "RENAME TABLE ", "")));
        if (!replacing.isEmpty()) {
            link.execute(replacing.stream()
                    .map(target -> quoted(Stages.beside(target.stage(), "old")))
                    .collect(joining(", ", "DROP TABLE ", "")));
        }
    }

    /** A counter moves past the keys that its table is given. */
    @Override
    public void advanceCounters(Target target) {}

    @Override
    protected String quoted(TableName table) {
        return (table.schema().startsWith(Qualifier.ELSEWHERE)
                        ? Quote.name(table.schema().substring(Qualifier.ELSEWHERE.length())) + "."
                        : "")
                + Quote.name(table.name());
    }

    @Override
    protected List<Reference> references(Set<TableName> tables) {
        Map<List<Object>, Reference> keys = new LinkedHashMap<>();
        link.jdbc().query("""
                SELECT constraint_name, table_schema, table_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
                FROM information_schema.key_column_usage
                WHERE referenced_table_name IS NOT NULL AND database() IN (table_schema, referenced_table_schema) ORDER BY ordinal_position""", row -> {
            TableName child = new TableName(Qualifier.schemaOf(row.getString(2), site.server()), row.getString(3));
            TableName parent = new TableName(Qualifier.schemaOf(row.getString(5), site.server()), row.getString(6));
            Reference key = keys.computeIfAbsent(
                    List.of(child, row.getString(1)),
                    id -> new Reference(
                            id.get(1).toString(), child, new ArrayList<>(), parent, new ArrayList<>(), false));
            key.columns().add(row.getString(4));
            key.referenced().add(row.getString(7));
        });
        return keys.values().stream()
                .filter(key -> tables.contains(key.child()) || tables.contains(key.parent()))
                .toList();
    }

    @Override
    protected boolean suspendRules(Collection<Target> targets) {
        return true;
    }

    /** They are off for as long as the connection lasts. */
    @Override
    protected void resumeRules() {}

    @Override
    protected String own(Target target) {
        return quoted(target.name());
    }

    @Override
    protected String update(Target target, List<String> columns, String condition) {
        return "UPDATE " + quoted(target.stage()) + " s JOIN " + own(target) + " t ON " + condition + " SET "
                + columns.stream()
                        .map(column -> "t." + column + " = s." + column)
                        .collect(joining(", "));
    }

    @Override
    protected String deleteStaged(Target target, String condition) {
        return "DELETE s FROM " + quoted(target.stage()) + " s JOIN " + own(target) + " t ON " + condition;
    }

    @Override
    protected String insertClause() {
        return "";
    }
}
