package dev.tandem.replicate.conflict;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.Log;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** The latest write to each key in a node's log. It is only built for stretches that someone asks about. */
final class WriteIndex implements AutoCloseable {
    record Write(long position, long commitTime, boolean cascaded) {}

    private record Key(String tableId, Row key) {
        /** Ids hold no NUL, and this character set keeps every byte. */
        String text() {
            return tableId + '\0' + new String(key.toBytes(), ISO_8859_1);
        }
    }

    private final Log log;
    private final Path file;
    private final int capacity;
    /** Oldest write first. */
    private final Map<Key, Write> recent = new LinkedHashMap<>();

    private @Nullable MVMap<String, long[]> overflow;
    private long overflowUpTo;
    private long indexedUpTo;

    WriteIndex(Log log, Path file, int capacity) {
        this.log = log;
        this.file = file;
        this.capacity = capacity;
    }

    /** Writes up to {@code seen} will never be asked about again. */
    void cover(long seen, long upTo) {
        forgetUpTo(seen);
        for (Transaction piece : log.between(Math.max(seen, indexedUpTo), upTo)) {
            Write write = new Write(piece.position(), piece.commitTime(), false);
            for (Change change : piece.changes()) {
                if (change instanceof RowChange row && !row.table().isKeyless()) {
                    row.forEachKey(key -> add(new Key(row.table().id(), key.detached()), write, row.cascades()));
                }
            }
        }
        indexedUpTo = Math.max(indexedUpTo, upTo);
    }

    void forgetUpTo(long seen) {
        for (Iterator<Write> oldest = recent.values().iterator();
                oldest.hasNext() && oldest.next().position() <= seen; ) {
            oldest.remove();
        }
        if (overflowUpTo <= seen) {
            close();
        }
    }

    private void add(Key key, Write write, boolean cascades) {
        Write earlier = recent.remove(key);
        recent.put(
                key,
                cascades || (earlier != null && earlier.cascaded())
                        ? new Write(write.position(), write.commitTime(), true)
                        : write);
        if (recent.size() > capacity) {
            Map.Entry<Key, Write> oldest = recent.entrySet().iterator().next();
            overflowUpTo = oldest.getValue().position();
            overflow().put(oldest.getKey().text(), new long[] {
                overflowUpTo, oldest.getValue().commitTime(), oldest.getValue().cascaded() ? 1 : 0
            });
            recent.remove(oldest.getKey());
        }
    }

    private MVMap<String, long[]> overflow() {
        if (overflow == null) {
            overflow = new MVStore.Builder().fileName(file.toString()).open().openMap("writes");
        }
        return overflow;
    }

    @Nullable
    Write latest(String tableId, Row row) {
        Key key = new Key(tableId, row);
        Write write = recent.get(key);
        if (write != null || overflow == null) {
            return write;
        }
        long[] stored = overflow.get(key.text());
        return stored == null ? null : new Write(stored[0], stored[1], stored[2] == 1);
    }

    @Override
    public void close() {
        if (overflow != null) {
            overflow.getStore().closeImmediately();
            overflow = null;
            FileSystemUtils.deleteRecursively(file.toFile());
        }
    }
}
