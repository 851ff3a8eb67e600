package dev.tandem.replicate.log;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.Change;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.Transaction;
import dev.tandem.spi.Capture;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Resume;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Makes each DDL statement a transaction of its own, for a target that commits DDL by itself: a checkpoint can then lie
 * between any two. Each extra step shifts all later positions by one, and the token remembers by how much.
 */
public final class StatementSteps implements ChangeSource {
    /** A source transaction that took the positions from {@code position + shift} up to {@code last}. */
    private record Split(long position, long shift, long last) {}

    /** Where a position lies in the source's own numbering. */
    private record Place(long after, long shift) {}

    private final ChangeSource source;
    private final long after;
    private final NavigableMap<Long, Split> splits = new TreeMap<>();
    private final long firstShift;

    public StatementSteps(Capture capture, Resume resume, Collection<SchemaObject> catalog) {
        String[] token = resume.token().split("\\|", 3);
        boolean own = token.length == 3;
        long from = ownPosition(resume);
        this.firstShift = own ? Long.parseLong(token[1]) : 0;
        this.after = resume.after();
        this.source = capture.open(new Resume(from, from, own ? token[2] : resume.token()), catalog);
    }

    private synchronized Place placeOf(long position) {
        Map.Entry<Long, Split> entry = splits.floorEntry(position);
        if (entry == null) {
            return new Place(position - firstShift, firstShift);
        }
        Split split = entry.getValue();
        long shift = split.last() - split.position();
        return position < split.last()
                ? new Place(split.position() - 1, split.shift())
                : new Place(position - shift, shift);
    }

    private synchronized void note(Split split) {
        splits.put(split.position() + split.shift(), split);
    }

    @Override
    public String token(long floor, long applied) {
        Place place = placeOf(floor);
        return place.after() + "|" + place.shift() + "|" + source.token(place.after(), place.after());
    }

    @Override
    public synchronized void acknowledge(long position) {
        source.acknowledge(placeOf(position).after());
        splits.headMap(requireNonNullElse(splits.floorKey(position), 0L)).clear();
    }

    @Override
    public void requireWhole() {
        source.requireWhole();
    }

    @Override
    public void deliverTo(Listener listener) {
        source.deliverTo(new Stepper(listener));
    }

    @Override
    public void keepAlive() {
        source.keepAlive();
    }

    /** The floor of a checkpoint with this token, in the source's own numbering. */
    public static long ownPosition(Resume resume) {
        String[] token = resume.token().split("\\|", 3);
        return token.length == 3 ? Long.parseLong(token[0]) : resume.after();
    }

    private final class Stepper implements Listener {
        private final Listener listener;
        private long shift = firstShift;
        private int steps;
        private boolean rowsOpen;

        Stepper(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void transaction(Transaction piece) {
            int start = 0;
            List<Change> changes = piece.changes();
            for (int i = 0; i < changes.size(); i++) {
                if (changes.get(i) instanceof SchemaChange) {
                    note(new Split(piece.position(), shift, Long.MAX_VALUE));
                    rows(piece, changes.subList(start, i), true);
                    steps++;
                    deliver(piece, List.of(changes.get(i)), true);
                    start = i + 1;
                }
            }
            rows(piece, start == 0 ? changes : changes.subList(start, changes.size()), piece.last());
            if (piece.last()) {
                if (steps > 1 || start > 0) {
                    note(new Split(piece.position(), shift, piece.position() + shift + steps - 1));
                }
                shift += Math.max(0, steps - 1);
                steps = 0;
            }
        }

        private void rows(Transaction piece, List<Change> changes, boolean ends) {
            if (!changes.isEmpty() || (rowsOpen && ends)) {
                steps += rowsOpen ? 0 : 1;
                rowsOpen = !ends;
                deliver(piece, changes, ends);
            }
        }

        private void deliver(Transaction piece, List<Change> changes, boolean last) {
            long position = piece.position() + shift + steps - 1;
            if (position > after) {
                listener.transaction(new Transaction(position, piece.commitTime(), piece.id(), changes, last));
            }
        }

        @Override
        public void heartbeat(long beat, long position) {
            listener.heartbeat(beat, position + shift);
        }
    }
}
