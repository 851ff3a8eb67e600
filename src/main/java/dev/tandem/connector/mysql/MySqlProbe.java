package dev.tandem.connector.mysql;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.TableSelection;
import dev.tandem.ddl.translate.Types;
import dev.tandem.jdbc.SqlProbe;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.Likeness;
import dev.tandem.model.LogicalType;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Snapshot;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and hashes a MySQL or MariaDB database's rows for a comparison. */
final class MySqlProbe extends SqlProbe {
    private static final int MOST_BLOCK_BYTES = 128 << 20;
    private static final Pattern BY_CODE_POINT = Pattern.compile("(ascii|utf8mb[34])_(0900|nopad)_bin");

    private final MySqlNode node;
    private final Function<SchemaObject, List<SchemaObject>> viewColumns;

    MySqlProbe(MySqlNode node, Function<SchemaObject, List<SchemaObject>> viewColumns) {
        super(node.connections().open());
        this.node = node;
        this.viewColumns = viewColumns;
        link.execute("SET lock_wait_timeout = 30, group_concat_max_len = " + MOST_BLOCK_BYTES
                + "; SET SESSION TRANSACTION READ ONLY");
    }

    @Override
    public Probe.Server server() {
        org.mariadb.jdbc.HostAddress address =
                node.connections().configuration().addresses().get(0);
        return new Probe.Server(
                node.server().product() + " " + node.server().version(),
                address.host + ":" + address.port + "/" + node.connections().database(),
                "",
                unlessRejected(
                        () -> link.rows("SELECT 1 FROM " + TableSelection.STAGING + "none")
                                .isEmpty(),
                        MySqlProbe::isDenial));
    }

    /** Only a user who may read the whole of a database is told that a table is not in it. */
    private static boolean isDenial(DatabaseException refusal) {
        return Errors.number(refusal) != Errors.NO_TABLE && Errors.number(refusal) != Errors.NO_DATABASE;
    }

    @Override
    public String position() {
        return valueIfAllowed(
                        node.server().isMariaDb() ? "SELECT @@global.gtid_binlog_pos" : "SELECT @@global.gtid_executed")
                .replace("\n", "");
    }

    @Override
    public Map<String, Optional<Instant>> jobs() {
        return unlessRejected(
                () -> jobs("heartbeat", node.connections().database() + "/"),
                refusal -> isDenial(refusal) ? Map.of(PERHAPS_A_JOB, Optional.empty()) : Map.of());
    }

    @Override
    public List<Entry> entries(Predicate<TableName> wanted) {
        List<List<String>> all = link.rows(
                "SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'SEQUENCE' ORDER BY 1");
        Selection selection =
                new Selection(node.job(), all.stream().map(row -> row.get(0)).collect(Collectors.toSet())::contains);
        return all.stream()
                .filter(row -> !node.job().replicates()
                        || selection.original(row.get(0)).isEmpty())
                .map(row -> new Entry(
                        new TableName(TableName.USUAL_SCHEMA, row.get(0)),
                        row.get(1).contains("VIEW"),
                        null))
                .toList();
    }

    @Override
    public List<Relation> describe(List<Entry> entries) {
        Map<String, MySqlExtractor.Size> sizes = MySqlExtractor.sizes(link);
        LiveCatalog catalog = new LiveCatalog(link, node.server());
        return entries.stream()
                .flatMap(entry -> (entry.borrowed()
                                ? Optional.of(SchemaObject.named(
                                                ObjectKind.VIEW, entry.name().name()))
                                        .map(view -> new Definition(view, viewColumns.apply(view)))
                                : catalog.find(entry.name().name()))
                        .stream())
                .map(found -> {
                    MySqlExtractor.Size size = sizes.getOrDefault(found.name(), new MySqlExtractor.Size(0, 0));
                    return new Relation(
                            found.tableName(),
                            found.table().kind() == ObjectKind.TABLE,
                            Quote.name(found.name()),
                            found.columns().stream().map(this::column).toList(),
                            found.table().has(Attribute.KEYLESS)
                                    ? List.of()
                                    : found.table().list(Attribute.KEY),
                            size.rows(),
                            size.bytes());
                })
                .toList();
    }

    /** MariaDB's uuid and inet types, and an enum, sort in ways of their own. */
    private Column column(SchemaObject object) {
        String declared = object.text(Attribute.TYPE);
        LogicalType type = Types.of(declared, Dialect.MYSQL);
        String collation = object.text(Attribute.COLLATION);
        String order = "";
        if (declared.matches("(\\w*int|decimal|date|timestamp|(var)?binary).*") && !declared.contains("point")) {
            order = BY_VALUE;
        } else if (declared.matches("(var)?char.*") && !collation.isEmpty()) {
            order = (BY_CODE_POINT.matcher(collation).matches()
                            ? BY_BYTES
                            : node.server().product() + " " + collation)
                    + (type.family() == Family.CHAR ? " padded" : "");
        }
        return new Column(object, type, order);
    }

    @Override
    public Relation query(TableName name, String sql) {
        String from = sql + " AS q";
        return new Relation(
                name,
                false,
                from,
                link.columns(
                        "SELECT * FROM " + from + " LIMIT 0",
                        (result, place) -> column(SchemaObject.named(
                                        ObjectKind.COLUMN, result.getMetaData().getColumnLabel(place))
                                .with(Attribute.TYPE, List.of(typeOf(result.getMetaData(), place))))),
                List.of(),
                0,
                0);
    }

    private static String typeOf(ResultSetMetaData columns, int place) throws SQLException {
        String name = columns.getColumnTypeName(place).toLowerCase(Locale.ROOT).replace(" unsigned", "");
        return switch (name) {
            case "boolean", "tinyint", "smallint", "mediumint", "integer", "bigint", "year" -> "bigint";
            case "decimal" -> "decimal(65," + Math.min(30, columns.getScale(place)) + ")";
            case "bit" -> "bit(" + columns.getPrecision(place) + ")";
            case "datetime", "timestamp", "time" -> name + "(6)";
            case "float", "double", "date", "json" -> name;
            default -> columns.getColumnClassName(place).equals(String.class.getName()) ? "longtext" : "longblob";
        };
    }

    @Override
    protected String name(Column column) {
        return Quote.name(column.name());
    }

    private static Codec codec(Cell cell) {
        return new Codec(cell.column().object());
    }

    private String text(Cell cell) {
        boolean inUtf8 = cell.column().object().text(Attribute.COLLATION).startsWith("utf8")
                && !cell.column().order().isEmpty();
        String text = inUtf8 ? name(cell.column()) : codec(cell).selected();
        return cell.column().type().family() == Family.BYTES
                ? "concat('\\\\x', lower(hex(" + text + ")))"
                : cell.likeness() == Likeness.PADDED ? "rtrim(" + text + ")" : text;
    }

    @Override
    protected String ordered(Axis axis) {
        return axis.own() ? name(axis.cell().column()) : "CAST(" + text(axis.cell()) + " AS BINARY)";
    }

    @Override
    protected String literal(Axis axis, String value) {
        return switch (axis.cell().likeness()) {
            case NUMBER -> new BigDecimal(value).toPlainString();
            case BYTES -> "x" + Quote.text(value.substring("\\x".length()));
            default -> Quote.text(value);
        };
    }

    /** The servers use an index for this, and not for a comparison of two rows. */
    @Override
    protected String beyond(List<Axis> axes, List<String> bound, String strict, String operator) {
        String column = ordered(axes.get(0));
        String value = literal(axes.get(0), bound.get(0));
        return axes.size() == 1
                ? column + " " + operator + " " + value
                : "(%1$s %2$s %3$s OR %1$s = %3$s AND %4$s)"
                        .formatted(
                                column,
                                strict,
                                value,
                                beyond(axes.subList(1, axes.size()), bound.subList(1, bound.size()), strict, operator));
    }

    @Override
    public Snapshot.Lines read(Slice slice, List<Axis> order) {
        return Scan.lines(
                link,
                slice.cells().stream().map(MySqlProbe::codec).toList(),
                slice.from()
                        + (order.isEmpty()
                                ? ""
                                : order.stream().map(this::ordered).collect(joining(", ", " ORDER BY ", ""))));
    }

    /** Beside a column of text, a number or a time counts as Tandem prints it, which is not how the server does. */
    @Override
    public boolean hashes(Cell cell) {
        Family family = cell.column().type().family();
        return !cell.likeness().isFreeText() || !(family.isNumber() || family.isMoment() || family == Family.INTERVAL);
    }

    /** The value as PostgreSQL prints it, less the padding in which equal values differ. */
    private String value(Cell cell) {
        LogicalType type = cell.column().type();
        String name = name(cell.column());
        UnaryOperator<String> trimmed =
                text -> cell.alike() ? text : "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM " + text + "))";
        String number =
                cell.column().object().text(Attribute.TYPE).matches(".*zerofill.*|year.*") ? name + " + 0" : name;
        return switch (type.family()) {
            case SMALLINT, INTEGER, BIGINT -> number;
            case DECIMAL -> type.scale() > 0 ? trimmed.apply(number) : number;
            case TIMESTAMP, INSTANT, INTERVAL -> type.size() > 0 ? trimmed.apply(name) : name;
            case DATE -> name;
            default -> text(cell);
        };
    }

    /** The same text as PostgreSQL makes of a row. The separator's being binary keeps the columns' collations from clashing. */
    private String rowText(List<Cell> cells) {
        return cells.stream()
                .map(cell -> {
                    UnaryOperator<String> orEmpty =
                            term -> cell.column().isRequired() && !cell.column().isComputed()
                                    ? term
                                    : "ifnull(" + term + ", '')";
                    return cell.likeness().isFreeText()
                            ? orEmpty.apply("char_length(" + text(cell) + ")") + ", " + orEmpty.apply(text(cell))
                            : orEmpty.apply(value(cell));
                })
                .collect(joining(", ", "concat_ws(_binary',', ", ", '')"));
    }

    @Override
    protected String hashOf(List<Cell> cells) {
        return "sha2(" + rowText(cells) + ", 256)";
    }

    @Override
    protected String numberOf(String digits) {
        return "CAST(conv(" + digits + ", 16, 10) AS UNSIGNED)";
    }

    /** InnoDB gives a range in the order of its key. Where a text grows too long, the server cuts it off or leaves it out, and only warns. */
    @Override
    public Optional<Digest> digest(Slice slice, Hash hash, List<Axis> order) {
        Digest digest = digestOf(
                hash == Hash.BLOCK
                        ? "SELECT count(*), sha2(group_concat(" + rowText(slice.cells()) + " SEPARATOR ''), 256)"
                                + slice.from()
                        : sumOfHashes(slice),
                hash);
        return link.number("SELECT @@warning_count") == 0 ? Optional.of(digest) : Optional.empty();
    }

    @Override
    public String sample(double fraction) {
        return "rand() < " + fraction;
    }
}
