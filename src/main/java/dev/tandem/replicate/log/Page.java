package dev.tandem.replicate.log;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of a backlog, in memory or in a scratch file. Only the rows leave memory; their tables stay. */
final class Page {
    private static final RowChange.Operation[] OPERATIONS = RowChange.Operation.values();
    private static final int HAS_BEFORE = 4;
    private static final int HAS_AFTER = 8;
    private static final int NOT_A_ROW = -1;
    private static final int BUFFER_BYTES = 64 << 10;

    private final long number;
    private final List<Object> kept = new ArrayList<>();
    private List<Transaction> pieces = new ArrayList<>();
    private WeakReference<List<Transaction>> loaded = new WeakReference<>(null);
    private @Nullable Path file;
    private long fileSize;
    private long weight;
    private long lastPosition;

    Page(long number) {
        this.number = number;
    }

    long number() {
        return number;
    }

    long weight() {
        return weight;
    }

    long lastPosition() {
        return lastPosition;
    }

    boolean isSpilled() {
        return file != null;
    }

    /** Returns the piece's weight. */
    long add(Transaction piece) {
        long added = piece.weight();
        pieces.add(piece);
        weight += added;
        lastPosition = piece.position();
        return added;
    }

    List<Transaction> piecesAfter(long position) {
        List<Transaction> all = file == null ? pieces : load(file);
        int from = all.size();
        while (from > 0 && all.get(from - 1).position() > position) {
            from--;
        }
        return new ArrayList<>(all.subList(from, all.size()));
    }

    /** Rows go straight to the file, since one may take much of the heap. */
    void spill(Path directory) {
        IdentityHashMap<Object, Integer> places = new IdentityHashMap<>();
        try {
            Files.createDirectories(directory);
            file = Files.createTempFile(directory, "backlog", ".page");
            try (DataOutputStream out =
                    new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile()), BUFFER_BYTES))) {
                for (Transaction piece : pieces) {
                    out.writeLong(piece.position());
                    out.writeLong(piece.commitTime());
                    out.writeInt(piece.id());
                    out.writeBoolean(piece.last());
                    out.writeInt(piece.changes().size());
                    for (Change change : piece.changes()) {
                        out.writeInt(places.computeIfAbsent(
                                change instanceof RowChange row ? row.table() : change, this::keep));
                        write(change, out);
                    }
                }
                fileSize = out.size();
            }
        } catch (IOException e) {
            throw scratchFailure(e);
        }
        pieces = List.of();
    }

    long fileSize() {
        return fileSize;
    }

    private int keep(Object tableOrChange) {
        kept.add(tableOrChange);
        return kept.size() - 1;
    }

    private static void write(Change change, DataOutputStream out) throws IOException {
        if (!(change instanceof RowChange row)) {
            out.writeByte(NOT_A_ROW);
            return;
        }
        out.writeByte((row.operation().compareTo(OPERATIONS[0])
                | (row.before() == null ? 0 : HAS_BEFORE)
                | (row.after() == null ? 0 : HAS_AFTER)));
        if (row.before() != null) {
            row.before().writeTo(out);
        }
        if (row.after() != null) {
            row.after().writeTo(out);
        }
    }

    private List<Transaction> load(Path from) {
        List<Transaction> all = loaded.get();
        if (all != null) {
            return all;
        }
        ByteBuffer in;
        // A channel would keep a native buffer as large as the file.
        try (InputStream stream = new FileInputStream(from.toFile())) {
            in = ByteBuffer.wrap(stream.readAllBytes());
        } catch (IOException e) {
            throw scratchFailure(e);
        }
        all = new ArrayList<>();
        while (in.hasRemaining()) {
            long position = in.getLong();
            long commitTime = in.getLong();
            int id = in.getInt();
            boolean last = in.get() == 1;
            List<Change> changes = new ArrayList<>();
            for (int remaining = in.getInt(); remaining > 0; remaining--) {
                changes.add(read(kept.get(in.getInt()), in.get(), in));
            }
            all.add(new Transaction(position, commitTime, id, changes, last));
        }
        loaded = new WeakReference<>(all);
        return all;
    }

    private static Change read(Object tableOrChange, int form, ByteBuffer in) {
        if (!(tableOrChange instanceof TableShape table)) {
            return (Change) tableOrChange;
        }
        Row before =
                (form & HAS_BEFORE) == 0 ? null : Row.read(in, table.columns().size());
        Row after =
                (form & HAS_AFTER) == 0 ? null : Row.read(in, table.columns().size());
        return new RowChange(table, OPERATIONS[form % HAS_BEFORE], before, after);
    }

    void delete() {
        try {
            if (file != null) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw scratchFailure(e);
        }
    }

    private static TandemException scratchFailure(IOException cause) {
        return TandemException.temporary(
                "SCRATCH_FILE", "cannot use a scratch file (" + cause + "); make room in data-dir");
    }
}
