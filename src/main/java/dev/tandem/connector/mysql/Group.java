package dev.tandem.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableName;
import dev.tandem.model.Transaction;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the events under one GTID into a transaction, and says so where they hide what became of a table's rows. */
final class Group {
    private static final long PIECE_WEIGHT = 256 << 10;
    private static final int MOST_TABLES = 50_000;
    private static final Pattern CONTROL = Pattern.compile(
            "(?is)(BEGIN|COMMIT|SAVEPOINT|ROLLBACK TO|ROLLBACK|XA START|XA END|XA COMMIT|XA ROLLBACK)\\b ?(.*)");

    enum Use {
        NONE,
        ROWS,
        MARKER,
        HEARTBEAT,
        PARENT
    }

    /** What is done with the rows that follow a table map. {@code table} is null if they cannot be read, for the reason given. */
    record Mapped(
            ByteBuffer description,
            Use use,
            List<String> affected,
            @Nullable LoggedTable table,
            String reason) {}

    /** What a transaction has brought so far. */
    private static final class Content {
        List<Change> changes = new ArrayList<>();
        final Set<String> recomputed = new HashSet<>();
        final Map<String, String> hidden = new HashMap<>();
        final Set<String> written = new HashSet<>();
        long position;
    }

    private final MySqlNode node;
    private final String process;
    private final Resume resume;
    private final GtidHistory history;
    private final DdlFollower schema;
    private final ChangeSource.Listener listener;
    private final String job;
    private final boolean hasCounters;
    private final Map<Long, Mapped> tables = new HashMap<>();
    private final Map<String, Content> prepared = new HashMap<>();
    private final Map<String, Integer> savepoints = new HashMap<>();
    private Content content = new Content();
    private @Nullable SchemaChange statement;
    private long commitTime;
    private long weight;
    private long beat;
    private boolean open;
    private boolean xa;
    private String xid = "";
    private boolean ours;
    private boolean effective;
    private boolean delivering;

    Group(
            MySqlNode node,
            String process,
            Resume resume,
            GtidHistory history,
            DdlFollower schema,
            ChangeSource.Listener listener) {
        this.node = node;
        this.process = process;
        this.resume = resume;
        this.history = history;
        this.schema = schema;
        this.listener = listener;
        this.job = node.stateKey();
        this.hasCounters = !node.job().scopes().counted().isEmpty();
    }

    void begin(long position, long time, boolean isOpen, boolean isXa) {
        content = new Content();
        content.position = position;
        commitTime = time;
        open = isOpen;
        xa = isXa;
        statement = null;
        ours = false;
        effective = true;
        weight = 0;
        beat = 0;
        savepoints.clear();
        if (tables.size() > MOST_TABLES) {
            tables.clear();
        }
    }

    /** The transaction's statement has not changed anything, or not yet. */
    void withoutEffect() {
        effective = false;
    }

    void tableMap(Packet event, Texts texts) {
        long id = event.number(6);
        event.at += Short.BYTES;
        Mapped known = tables.get(id);
        if (known == null
                || !known.description().equals(ByteBuffer.wrap(event.bytes, event.at, event.end - event.at))) {
            tables.put(id, map(event.take(event.end - event.at), texts));
        }
    }

    private Mapped map(byte[] description, Texts texts) {
        Packet event = new Packet(description, 0, description.length);
        String database = event.text(event.next());
        event.at++;
        String name = event.text(event.next());
        event.at++;
        TableName place = new TableName(Qualifier.schemaOf(database, node.server()), name);
        Optional<Definition> known = schema.find(place);
        Mapped purpose = map(database, place);
        Use use = purpose.use();
        List<String> affected = purpose.affected();
        try {
            return new Mapped(
                    ByteBuffer.wrap(description),
                    use,
                    affected,
                    use == Use.NONE
                            ? null
                            : new LoggedTable(
                                    name,
                                    TableMap.read(event, texts, node.server().isMariaDb()),
                                    known,
                                    schema.reach().referredColumns(place),
                                    hex -> node.control().one(String.class, "SELECT CAST(x'" + hex + "' AS inet6)")),
                    "");
        } catch (IllegalArgumentException e) {
            if (affected.isEmpty()) {
                throw MySqlCapture.gap(node, requireNonNull(e.getMessage()));
            }
            return new Mapped(ByteBuffer.wrap(description), use, affected, null, requireNonNull(e.getMessage()));
        }
    }

    /** What a table's rows are for, without a way to read them. */
    Mapped map(String database, TableName place) {
        String name = place.name();
        Use use = database.equals("tandem")
                ? (name.equals("marker") ? Use.MARKER : name.equals("heartbeat") ? Use.HEARTBEAT : Use.NONE)
                : schema.isSelected(place)
                        ? Use.ROWS
                        : schema.reach().descendants(place).isEmpty() ? Use.NONE : Use.PARENT;
        List<String> affected = use == Use.ROWS
                ? List.of(schema.find(place).map(Definition::id).orElse(name))
                : use == Use.PARENT ? List.copyOf(schema.reach().descendants(place)) : List.of();
        return new Mapped(ByteBuffer.allocate(0), use, affected, null, "");
    }

    void hide(long table, String reason) {
        hide(requireNonNull(tables.get(table)), reason);
    }

    void hide(Mapped table, String reason) {
        if (!ours) {
            table.affected().forEach(id -> content.hidden.putIfAbsent(id, reason));
        }
    }

    void rows(RowsEvent event) throws IOException {
        if (event.isEmpty()) {
            return;
        }
        Mapped mapped = requireNonNull(tables.get(event.table));
        LoggedTable table = mapped.table();
        if (!wants(mapped) || (table != null && table.isSequence())) {
            return;
        } else if (table == null || !event.whole) {
            hide(
                    event.table,
                    table == null
                            ? mapped.reason()
                            : "a session logged only some of its columns (binlog_row_image was not FULL)");
            return;
        }
        table.read(event, hasCounters, change -> row(mapped, change));
    }

    boolean wants(Mapped table) {
        return !ours && table.use() != Use.NONE;
    }

    void row(Mapped table, RowChange change) {
        switch (table.use()) {
            case MARKER -> ours |= content.written.isEmpty() && job.equals(cell(change, 0));
            case HEARTBEAT ->
                beat = change.after() != null && process.equals(cell(change, 1))
                        ? Long.parseLong(requireNonNull(cell(change, 2)))
                        : beat;
            case PARENT -> content.recomputed.addAll(change.cascades() ? table.affected() : List.of());
            default -> {
                // The rows of CREATE TABLE ... SELECT come with the statement, which a target may have to commit first.
                (statement == null ? content.written : content.recomputed)
                        .add(change.table().id());
                if (statement == null) {
                    add(change);
                }
            }
        }
    }

    void recomputeAll() {
        content.recomputed.addAll(schema.reach().all());
    }

    private static @Nullable String cell(RowChange change, int place) {
        Row.Cells cells = change.row().project(new int[] {place}).cells();
        cells.next();
        return cells.text();
    }

    private void add(RowChange change) {
        content.changes.add(change);
        weight += change.weight();
        if (weight >= PIECE_WEIGHT && !xa) {
            deliver(false);
        }
    }

    void query(Query query) {
        Matcher control = CONTROL.matcher(query.sql());
        if (!control.matches()) {
            if (effective) {
                other(query);
            } else {
                commit(0);
            }
            return;
        }
        String name = control.group(2).toLowerCase(Locale.ROOT);
        switch (control.group(1).toUpperCase(Locale.ROOT)) {
            case "BEGIN" -> open = true;
            case "XA START" -> {
                open = true;
                xa = true;
            }
            case "XA END" -> xid = name;
            case "SAVEPOINT" -> savepoints.put(name, content.changes.size());
            case "ROLLBACK TO" -> undo(savepoints.getOrDefault(name, 0));
            case "ROLLBACK" -> {
                undo(0);
                commit(0);
            }
            case "XA COMMIT" -> endPrepared(name, true);
            case "XA ROLLBACK" -> endPrepared(name, false);
            default -> commit(0);
        }
    }

    /** The server only logs work that was rolled back if a table without transactions had a part in it. */
    private void undo(int kept) {
        if (delivering) {
            content.written.forEach(id ->
                    content.hidden.put(id, "a large transaction was logged with changes that it had rolled back"));
        } else {
            content.changes
                    .subList(Math.min(kept, content.changes.size()), content.changes.size())
                    .clear();
        }
    }

    void prepare(boolean commitsToo) {
        if (commitsToo) {
            commit(0);
        } else {
            prepared.put(xid, content);
            history.prepared(content.position);
        }
    }

    private void endPrepared(String name, boolean committed) {
        Content known = prepared.remove(name);
        if (known != null) {
            history.ended(known.position, content.position);
            known.position = content.position;
            content = committed ? known : content;
        } else if (committed && !open) {
            // It was prepared before the job began to read.
            content.recomputed.addAll(schema.reach().all());
        }
        commit(0);
    }

    private void other(Query query) {
        if (open && !DdlFollower.isDdl(query.sql())) {
            if (!ours) {
                schema.reach()
                        .writtenBy(query)
                        .forEach(id -> content.hidden.put(
                                id,
                                "a session logged a statement in the place of its rows (binlog_format was not ROW)"));
            }
            return;
        }
        for (Change change : schema.follow(query, content.position, content.position <= resume.applied(), time())) {
            if (change instanceof SchemaChange ddl) {
                statement = ddl;
                tables.clear();
            } else {
                content.changes.add(change);
            }
        }
        if (!open) {
            commit(0);
        }
    }

    private Instant time() {
        return Instant.EPOCH.plus(commitTime, ChronoUnit.MICROS);
    }

    /** {@code time} is the commit's own, where the GTID's is not. */
    void commit(long time) {
        commitTime = Math.max(commitTime, time);
        if (statement != null || !content.recomputed.isEmpty() || !content.hidden.isEmpty()) {
            content.changes.add(requireNonNullElse(statement, SchemaChange.nothing(time()))
                    .withUnlogged(content.recomputed, content.hidden));
        }
        if (delivering || !content.changes.isEmpty()) {
            deliver(true);
        }
        if (beat > 0) {
            listener.heartbeat(beat, content.position);
        }
    }

    private void deliver(boolean last) {
        if (content.position > resume.after()) {
            listener.transaction(
                    new Transaction(content.position, commitTime, (int) content.position, content.changes, last));
        }
        content.changes = new ArrayList<>();
        weight = 0;
        delivering = !last;
    }
}
