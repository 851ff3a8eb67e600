package dev.tandem.replicate.resync;

import dev.tandem.replicate.apply.Tally;
import dev.tandem.state.TableStateStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How far each table's copy has come. Rows are counted from the job's last start. */
public final class CopyProgress {
    public record OfTable(int chunks, int chunksLeft, long rows) {
        private static final OfTable UNPLANNED = new OfTable(0, 0, 0);

        public int percent() {
            return chunks == 0 ? 0 : 100 * (chunks - chunksLeft) / chunks;
        }
    }

    private final Map<String, OfTable> tables = new ConcurrentHashMap<>();
    private final Tally tally;

    public CopyProgress(Tally tally) {
        this.tally = tally;
    }

    public OfTable of(String tableId) {
        return tables.getOrDefault(tableId, OfTable.UNPLANNED);
    }

    void remaining(String tableId, List<TableStateStore.Chunk> chunks) {
        OfTable old = of(tableId);
        int highest =
                chunks.stream().mapToInt(chunk -> chunk.ordinal() + 1).max().orElse(0);
        tables.put(tableId, new OfTable(Math.max(old.chunks(), highest), chunks.size(), old.rows()));
    }

    void copied(String tableId, long rows) {
        tables.computeIfPresent(
                tableId, (id, old) -> new OfTable(old.chunks(), old.chunksLeft() - 1, old.rows() + rows));
        tally.copied(rows);
    }

    void forget(String tableId) {
        tables.remove(tableId);
    }
}
