package dev.tandem.replicate.mapping;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.KeyRange;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.spi.BulkWriter;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.RowWriter;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Snapshot;
import dev.tandem.spi.TargetSession;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Takes the job's names to a node that has others. */
final class MappedSession implements TargetSession, DdlWriter {
    private final TargetSession inner;
    private final String node;
    private final Presentation presentation;
    private final IdentityHashMap<TableShape, RowWriter> writers = new IdentityHashMap<>();

    MappedSession(TargetSession inner, String node, Presentation presentation) {
        this.inner = inner;
        this.node = node;
        this.presentation = presentation;
    }

    @Override
    public void begin() {
        inner.begin();
    }

    @Override
    public void beginRows(boolean many) {
        inner.beginRows(many);
    }

    @Override
    public void beginExcluding() {
        inner.beginExcluding();
    }

    @Override
    public void commit() {
        inner.commit();
    }

    @Override
    public void rollback() {
        inner.rollback();
    }

    @Override
    public void attempt(Runnable work) {
        inner.attempt(work);
    }

    @Override
    public JdbcTemplate state() {
        return inner.state();
    }

    @Override
    public Sequences sequences() {
        return new MappedSequences(inner.sequences(), presentation);
    }

    @Override
    public DdlWriter ddl() {
        return this;
    }

    private static Outcome about(DdlEvent event, Outcome outcome) {
        return new Outcome(
                event,
                outcome.changed(),
                outcome.valuesDiffer(),
                outcome.emptied(),
                outcome.failure(),
                outcome.omissions());
    }

    @Override
    public List<Outcome> apply(List<DdlEvent> events, Mode mode, Runnable between) {
        writers.clear();
        List<Outcome> outcomes =
                inner.ddl().apply(events.stream().map(presentation.inward::of).toList(), mode, between);
        return IntStream.range(0, events.size())
                .mapToObj(i -> about(events.get(i), outcomes.get(i)))
                .toList();
    }

    @Override
    public List<Outcome> applyConcurrently(List<DdlEvent> events) {
        return events.stream()
                .flatMap(event -> inner.ddl().applyConcurrently(List.of(presentation.inward.of(event))).stream()
                        .map(outcome -> about(event, outcome)))
                .toList();
    }

    @Override
    public Outcome execute(DdlEvent event, List<String> sql, String schema) {
        writers.clear();
        return about(
                event,
                inner.ddl()
                        .execute(
                                presentation.inward.of(event),
                                sql,
                                presentation.inward.schemas().apply(schema)));
    }

    @Override
    public RowWriter rows(TableShape shape) {
        return writers.computeIfAbsent(
                shape, key -> new MappedRows(inner.rows(presentation.ownShape(shape)), node, shape, presentation));
    }

    @Override
    public BulkWriter bulk(TableShape shape) {
        BulkWriter writer = inner.bulk(presentation.ownShape(shape));
        return new BulkWriter() {
            @Override
            public long replace(KeyRange range, Snapshot.Lines rows) {
                return writer.replace(range, rows);
            }

            @Override
            public Compared differences(KeyRange range, Snapshot.Lines rows, Consumer<RowChange> sink) {
                return writer.differences(
                        range,
                        rows,
                        change ->
                                sink.accept(new RowChange(shape, change.operation(), change.before(), change.after())));
            }
        };
    }

    @Override
    public void forgetTables() {
        writers.clear();
        inner.forgetTables();
    }

    @Override
    public List<SchemaObject> describe(TableName table) {
        TableName own = presentation.ownName(table);
        return presentation.family(own.schema(), inner.describe(own));
    }

    @Override
    public boolean hasRows(TableName table) {
        return inner.hasRows(presentation.ownName(table));
    }

    @Override
    public boolean isTaken(TableName name) {
        return inner.isTaken(presentation.ownName(name));
    }

    @Override
    public boolean hasColumn(TableName table, String column) {
        return inner.hasColumn(presentation.ownName(table), column);
    }

    @Override
    public void lockExclusively(List<TableName> tables) {
        inner.lockExclusively(tables.stream().map(presentation::ownName).toList());
    }

    @Override
    public void truncate(List<TableName> tables) {
        inner.truncate(tables.stream().map(presentation::ownName).toList());
    }

    @Override
    public void close() {
        inner.close();
    }
}
