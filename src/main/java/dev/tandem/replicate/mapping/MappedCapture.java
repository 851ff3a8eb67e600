package dev.tandem.replicate.mapping;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableShape;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's log as its {@link Presentation} shows it. An excluded value ends here, before any queue or scratch file. */
record MappedCapture(Capture inner, Presentation presentation) implements Capture {
    @Override
    public Baseline start() {
        Baseline baseline = inner.start();
        return new Baseline(baseline.position(), baseline.token(), presentation.catalog(baseline.objects()));
    }

    @Override
    public ChangeSource open(Resume resume, Collection<SchemaObject> catalog) {
        return new Source(inner.open(resume, presentation.resume(catalog)), presentation, resume.applied());
    }

    @Override
    public void heartbeat(long beat) {
        inner.heartbeat(beat);
    }

    @Override
    public void republish(String tableId) {
        inner.republish(tableId);
    }

    @Override
    public List<String> removal() {
        return inner.removal();
    }

    @Override
    public void remove() {
        inner.remove();
    }

    @Override
    public String lineage(String earlier, long applied) {
        return inner.lineage(earlier, applied);
    }

    private static final class Source implements ChangeSource {
        /** A source may make a new shape for each transaction. */
        private static final int MOST_SHAPES = 10_000;

        private final ChangeSource inner;
        private final Presentation presentation;
        private final long applied;
        private final IdentityHashMap<TableShape, Presentation.Shown> shapes = new IdentityHashMap<>();

        Source(ChangeSource inner, Presentation presentation, long applied) {
            this.inner = inner;
            this.presentation = presentation;
            this.applied = applied;
        }

        @Override
        public void deliverTo(Listener listener) {
            inner.deliverTo(new Listener() {
                @Override
                public void transaction(Transaction piece) {
                    List<Change> changes = new ArrayList<>(piece.changes().size());
                    piece.changes().forEach(change -> add(change, piece.position(), changes));
                    listener.transaction(
                            new Transaction(piece.position(), piece.commitTime(), piece.id(), changes, piece.last()));
                }

                @Override
                public void heartbeat(long beat, long position) {
                    listener.heartbeat(beat, position);
                }
            });
        }

        private Presentation.Shown shown(TableShape shape) {
            if (shapes.size() > MOST_SHAPES) {
                shapes.clear();
            }
            return shapes.computeIfAbsent(shape, presentation::shape);
        }

        private void add(Change change, long position, List<Change> changes) {
            if (change instanceof RowChange row) {
                Presentation.Shown table = shown(row.table());
                if (table.hasRows()) {
                    changes.add(new RowChange(
                            table.shape(), row.operation(), visible(row.before(), table), visible(row.after(), table)));
                }
            } else if (change instanceof Truncation truncation) {
                changes.add(new Truncation(
                        truncation.tables().stream()
                                .map(table -> shown(table).shape())
                                .toList(),
                        truncation.partly()));
            } else {
                shapes.clear();
                changes.add(presentation.statement((SchemaChange) change, position > applied));
            }
        }

        private static @Nullable Row visible(@Nullable Row row, Presentation.Shown table) {
            return row == null || table.places() == null ? row : row.project(table.places());
        }

        @Override
        public String token(long floor, long applied) {
            return inner.token(floor, applied);
        }

        @Override
        public void acknowledge(long position) {
            inner.acknowledge(position);
        }

        @Override
        public void requireWhole() {
            inner.requireWhole();
        }

        @Override
        public void keepAlive() {
            inner.keepAlive();
        }
    }
}
