package dev.tandem.connector.hive;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.ddl.translate.Types;
import dev.tandem.jdbc.PlainDatabase;
import dev.tandem.jdbc.PlainProbe;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.Mender;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Site;
import dev.tandem.spi.Stages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hive, through HiveServer2 and its own driver. The URL's database appears as the schema {@code public}. */
public final class HiveSite implements Site {
    public static final class Hive implements Opener {
        @Override
        public List<String> urlPrefixes() {
            return List.of("jdbc:hive2:");
        }

        @Override
        public Site site(NodeSettings node, JobSettings job) {
            return new HiveSite(node, job);
        }
    }

    private final NodeSettings node;
    private final JobSettings job;
    private final PlainDatabase database;

    private HiveSite(NodeSettings node, JobSettings job) {
        this.node = node;
        this.job = job;
        this.database = new PlainDatabase(node);
    }

    @Override
    public Dialect dialect() {
        return Dialect.HIVE;
    }

    @Override
    public String product() {
        return "Hive";
    }

    @Override
    public String identity() {
        return node.name();
    }

    private List<String> schemas() {
        String own = node.soleDatabase().isEmpty() ? "default" : node.soleDatabase();
        return database.control().rows("SHOW DATABASES").stream()
                .map(row -> row.get(0).equalsIgnoreCase(own) ? TableName.USUAL_SCHEMA : row.get(0))
                .distinct()
                .toList();
    }

    private Stream<TableName> tables(String schema, String pattern) {
        return database
                .control()
                .rows("SHOW TABLES" + (schema.equals(TableName.USUAL_SCHEMA) ? "" : " IN " + HiveTable.quoted(schema))
                        + pattern)
                .stream()
                .map(row -> new TableName(schema, row.get(0)));
    }

    @Override
    public List<SchemaObject> catalog(Predicate<TableName> wanted) {
        List<SchemaObject> objects = new ArrayList<>();
        for (String schema : schemas()) {
            objects.add(new SchemaObject(schema, ObjectKind.SCHEMA, null, schema, Map.of()));
            tables(schema, "")
                    .filter(wanted)
                    .forEach(table -> objects.addAll(HiveTable.describe(database.control(), table)));
        }
        return objects;
    }

    @Override
    public Extractor extractor(List<TableName> tables, int readers) {
        throw onlyWritten();
    }

    @Override
    public void check(Extractor.Query query) {
        throw onlyWritten();
    }

    @Override
    public void stage(TableName stage, Extractor.Query query) {
        throw onlyWritten();
    }

    private TandemException onlyWritten() {
        return TandemException.refused(
                "BAD_CONFIGURATION", "Tandem does not copy rows from Hive; make " + node + " the job's target");
    }

    @Override
    public Loader loader(Supplier<TableName> journal, Consumer<String> notes) {
        return new HiveLoader(database.open(), node, job, journal, notes);
    }

    @Override
    public Probe probe() {
        return new PlainProbe(
                database,
                job.values(),
                this::catalog,
                HiveTable::quoted,
                column -> Types.of(column.text(Attribute.TYPE), Dialect.HIVE),
                HiveSite::printing);
    }

    /** The driver gives no bytes, and would take a time through this JVM's zone. */
    private static Optional<String> printing(Probe.Column column) {
        String name = HiveTable.quoted(column.name());
        return column.type().family() == LogicalType.Family.BYTES
                ? Optional.of("concat(" + HiveTable.text("\\x") + ", lower(hex(" + name + ")))")
                : Optional.of("CAST(" + name + " AS string)")
                        .filter(text -> column.type().family().isMoment());
    }

    @Override
    public Mender mender() {
        throw TandemException.refused(
                "BAD_REQUEST", "Tandem does not repair single rows in Hive; copy the table to " + node + " again");
    }

    @Override
    public Set<TableName> stages() {
        return schemas().stream()
                .flatMap(schema -> tables(schema, ""))
                .filter(table -> table.name().startsWith(Stages.prefix(job)))
                .collect(Collectors.toSet());
    }

    @Override
    public void dropStages(Collection<TableName> stages) {
        stages.forEach(stage -> database.control().execute("DROP TABLE IF EXISTS " + HiveTable.quoted(stage)));
    }

    @Override
    public void close() {
        database.close();
    }
}
