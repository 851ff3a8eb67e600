package dev.tandem.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tandem.jdbc.Link;
import dev.tandem.jdbc.SqlProbe;
import dev.tandem.model.Likeness;
import dev.tandem.model.TableName;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Snapshot;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and hashes a PostgreSQL database's rows for a comparison. */
final class PostgresProbe extends SqlProbe {
    private static final int FIRST_WITH_HASHBYTEA = 18;

    private final String address;
    private final ProbeCatalog catalog;
    private final boolean hashesBytes;
    private final String encoding;
    private String searchPath = Connections.SEARCH_PATH;

    PostgresProbe(Link link, String address) {
        super(link);
        this.address = address;
        this.catalog = new ProbeCatalog(link);
        this.hashesBytes =
                link.call(connection -> connection.getMetaData().getDatabaseMajorVersion()) >= FIRST_WITH_HASHBYTEA;
        this.encoding = link.rows("""
                SELECT getdatabaseencoding(), set_config('default_transaction_read_only', 'on', false),
                       set_config('random_page_cost', '1.1', false), set_config('work_mem', '32MB', false)""").get(0).get(0);
    }

    @Override
    public Server server() {
        return new Server(
                "PostgreSQL " + link.call(connection -> connection.getMetaData().getDatabaseProductVersion()),
                address + "/" + link.call(Connection::getCatalog),
                "PostgreSQL " + encoding,
                false);
    }

    @Override
    public String position() {
        return valueIfAllowed(
                "SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_insert_lsn() END");
    }

    /** Asking for a table that is not there would leave an error in the server's log. */
    @Override
    public Map<String, Optional<Instant>> jobs() {
        return link.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'tandem' AND tablename = 'checkpoint'")
                        == 0
                ? Map.of()
                : unlessRejected(() -> jobs("capture", ""), refusal -> Map.of(SOME_JOB, Optional.empty()));
    }

    @Override
    public List<Entry> entries(Predicate<TableName> wanted) {
        return catalog.entries();
    }

    @Override
    public List<Relation> describe(List<Entry> entries) {
        return catalog.describe(entries);
    }

    @Override
    public Relation query(TableName name, String sql) {
        search(name);
        String from = sql + " AS q";
        return new Relation(name, false, from, catalog.columnsOf(from), List.of(), 0, 0);
    }

    /** A user's SQL, and the functions behind a view, may leave schemas out. */
    @Override
    protected void prepare(Slice slice) {
        search(
                slice.plain() && slice.relation().isTable()
                        ? null
                        : slice.relation().name());
    }

    private void search(@Nullable TableName near) {
        String wanted = near == null
                ? Connections.SEARCH_PATH
                : "pg_catalog, " + (near.schema().isEmpty() ? "\"$user\"" : Quote.name(near.schema())) + ", public";
        if (!wanted.equals(searchPath)) {
            link.execute("SET search_path = " + wanted);
            searchPath = wanted;
        }
    }

    @Override
    protected String name(Column column) {
        return Quote.name(column.name());
    }

    @Override
    protected String ordered(Axis axis) {
        String text = RowHash.text(axis.cell());
        return axis.own()
                ? name(axis.cell().column())
                : encoding.equals("UTF8") ? text + " COLLATE \"C\"" : "convert_to(" + text + ", 'UTF8')";
    }

    @Override
    protected String literal(Axis axis, String value) {
        return axis.cell().likeness() == Likeness.NUMBER
                ? new BigDecimal(value).toPlainString()
                : axis.own() || encoding.equals("UTF8")
                        ? Quote.text(value)
                        : Quote.text("\\x" + HexFormat.of().formatHex(value.getBytes(UTF_8)));
    }

    @Override
    protected String beyond(List<Axis> axes, List<String> bound, String strict, String operator) {
        return axes.stream().map(this::ordered).collect(joining(", ", "(", ") " + operator))
                + IntStream.range(0, axes.size())
                        .mapToObj(place -> literal(axes.get(place), bound.get(place)))
                        .collect(joining(", ", " (", ")"));
    }

    private String orderBy(List<Axis> order) {
        return order.isEmpty()
                ? ""
                : order.stream()
                        .map(axis -> ordered(axis) + (axis.cell().column().isRequired() ? "" : " NULLS FIRST"))
                        .collect(joining(", ", " ORDER BY ", ""));
    }

    @Override
    public Snapshot.Lines read(Slice slice, List<Axis> order) {
        prepare(slice);
        return CopyStream.out(
                link,
                slice.cells().stream().map(cell -> name(cell.column())).collect(joining(", ", "SELECT ", slice.from()))
                        + orderBy(order));
    }

    @Override
    public boolean hashes(Cell cell) {
        return true;
    }

    @Override
    protected String hashOf(List<Cell> cells) {
        return RowHash.sha256(RowHash.rowText(cells));
    }

    @Override
    protected String numberOf(String digits) {
        return "('x' || lpad(" + digits + ", 16, '0'))::bit(64)::int8";
    }

    @Override
    public Optional<Digest> digest(Slice slice, Hash hash, List<Axis> order) {
        prepare(slice);
        String query = switch (hash) {
            case OWN -> "SELECT count(*), sum(" + RowHash.own(slice.cells(), hashesBytes) + ")" + slice.from();
            case SUM -> sumOfHashes(slice);
            case BLOCK ->
                "SELECT count(*), " + RowHash.sha256("string_agg(tandem_row, '')") + " FROM (SELECT "
                        + RowHash.rowText(slice.cells()) + " AS tandem_row" + slice.from() + orderBy(order)
                        + ") AS ordered";
        };
        try {
            return Optional.of(digestOf(query, hash));
        } catch (DatabaseException e) {
            if (!e.sqlState().equals(Errors.TOO_LARGE)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public String sample(double fraction) {
        return "random() < " + fraction;
    }
}
