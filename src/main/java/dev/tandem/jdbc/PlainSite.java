package dev.tandem.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.KeyRange;
import dev.tandem.model.LogicalType;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Loader;
import dev.tandem.spi.Mender;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Site;
import dev.tandem.spi.Snapshot;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Any database with a JDBC driver, as a source. Its connection's schema appears as {@code public}, unless the job names it. */
public final class PlainSite implements Site {
    public static final class Any implements Opener {
        @Override
        public List<String> urlPrefixes() {
            return List.of("jdbc:");
        }

        @Override
        public Site site(NodeSettings node, JobSettings job) {
            return new PlainSite(node, job);
        }
    }

    private final NodeSettings node;
    private final JobSettings job;
    private final PlainDatabase database;
    private final Map<TableName, String> quotedNames = new ConcurrentHashMap<>();
    private final Map<String, LogicalType> types = new ConcurrentHashMap<>();

    private PlainSite(NodeSettings node, JobSettings job) {
        this.node = node;
        this.job = job;
        this.database = new PlainDatabase(node);
    }

    @Override
    public Dialect dialect() {
        return Dialect.POSTGRESQL;
    }

    @Override
    public String product() {
        return ANY_JDBC;
    }

    @Override
    public String identity() {
        return node.name();
    }

    @Override
    public List<SchemaObject> catalog(Predicate<TableName> wanted) {
        String product = database.product().toLowerCase(Locale.ROOT).replace(" ", "");
        Optional<Dialect> dialect = Stream.of(Dialect.ORACLE, Dialect.SQLSERVER, Dialect.TERADATA)
                .filter(known -> product.contains(known.label()))
                .findFirst();
        List<String> named = job.tables().included().stream()
                .filter(pattern -> pattern.contains("."))
                .map(pattern -> pattern.substring(0, pattern.indexOf('.')))
                .toList();
        List<String> others = database.schemas().stream()
                .filter(schema -> !schema.equalsIgnoreCase(TableName.USUAL_SCHEMA)
                        && named.stream().anyMatch(schema::equalsIgnoreCase))
                .toList();
        List<SchemaObject> objects = new ArrayList<>();
        for (String schema : Stream.concat(Stream.of(TableName.USUAL_SCHEMA), others.stream())
                .toList()) {
            String own = others.contains(schema) ? schema : null;
            objects.add(new SchemaObject(schema, ObjectKind.SCHEMA, null, schema, Map.of()));
            for (PlainDatabase.Described table :
                    database.describe(own, name -> wanted.test(new TableName(schema, name)), dialect)) {
                String name = table.structure().name();
                quotedNames.put(
                        new TableName(schema, name),
                        (own == null ? "" : database.quoted(own) + ".") + database.quoted(name));
                add(table, schema, objects);
            }
        }
        return objects;
    }

    private void add(PlainDatabase.Described table, String schema, List<SchemaObject> objects) {
        Structure structure = table.structure();
        String id = schema + "." + structure.name();
        objects.add(new SchemaObject(
                id, table.isView() ? ObjectKind.VIEW : ObjectKind.TABLE, schema, structure.name(), Map.of()));
        for (TableShape.Column column : structure.columns()) {
            types.put(id + "/" + column.name(), column.type());
            objects.add(new SchemaObject(id + "/" + column.name(), ObjectKind.COLUMN, id, column.name(), Map.of())
                    .with(Map.of(
                            Attribute.POSITION,
                                    List.of(Integer.toString(structure.columns().indexOf(column) + 1)),
                            Attribute.TYPE, List.of(Types.postgresql(column.type())),
                            Attribute.NOT_NULL,
                                    table.required().contains(column.name())
                                                    || structure.key().contains(column.name())
                                            ? List.of("true")
                                            : List.of())));
        }
        if (!structure.key().isEmpty()) {
            objects.add(structure.primaryKey(id + " key", id));
        }
    }

    @Override
    public Extractor extractor(List<TableName> tables, int readers) {
        return new Extractor() {
            @Override
            public long expectedRows(TableName table) {
                return 0;
            }

            @Override
            public Split split(Query query) {
                return Split.WHOLE;
            }

            @Override
            public int readers() {
                return readers;
            }

            @Override
            public Reader reader() {
                return new PlainReader(database.open());
            }

            @Override
            public void close() {
                // Each reader has a moment, and a connection, of its own.
            }
        };
    }

    private final class PlainReader implements Extractor.Reader {
        private final Link link;

        PlainReader(Link link) {
            this.link = link;
        }

        private String from(Extractor.Query query) {
            return quotedNames.get(query.table().topName())
                    + (query.where().isEmpty() ? "" : " WHERE " + query.where());
        }

        @Override
        public Snapshot.Lines read(Extractor.Query query, KeyRange range, boolean raw) {
            return database.read(
                    link,
                    query.columns().stream()
                            .map(column -> new TableShape.Column(column.name(), requireNonNull(types.get(column.id()))))
                            .toList(),
                    from(query),
                    job.values());
        }

        @Override
        public long count(Extractor.Query query) {
            return link.one(Long.class, "SELECT count(*) FROM " + from(query));
        }

        @Override
        public void close() {
            link.abort();
        }
    }

    @Override
    public void check(Extractor.Query query) {
        database.control()
                .rows("SELECT 1 FROM " + quotedNames.get(query.table().topName()) + " WHERE 1 = 0 AND "
                        + query.where());
    }

    @Override
    public void stage(TableName stage, Extractor.Query query) {
        throw onlyRead("remove source-staging");
    }

    @Override
    public Loader loader(Supplier<TableName> journal, Consumer<String> notes) {
        throw onlyRead("copy to PostgreSQL, MySQL, MariaDB or Hive");
    }

    @Override
    public Probe probe() {
        return new PlainProbe(
                database,
                job.values(),
                this::catalog,
                table -> requireNonNull(quotedNames.get(table)),
                column -> requireNonNull(types.get(column.id())),
                column -> Optional.empty());
    }

    @Override
    public Mender mender() {
        throw onlyRead("sync from it, and not to it");
    }

    private TandemException onlyRead(String fix) {
        return TandemException.refused(
                "BAD_CONFIGURATION",
                "Tandem cannot write to " + node + ", which it knows through its JDBC driver alone; " + fix);
    }

    @Override
    public Set<TableName> stages() {
        return Set.of();
    }

    @Override
    public void dropStages(Collection<TableName> stages) {
        // It never has any.
    }

    @Override
    public void close() {
        database.close();
    }
}
