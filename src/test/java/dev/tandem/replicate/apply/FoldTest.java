package dev.tandem.replicate.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.support.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FoldTest {
    @Test
    void theNetEffectEqualsTheChangesInOrder() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            Map<Row, Row> source = new HashMap<>();
            IntStream.range(0, 4)
                    .filter(id -> random.nextBoolean())
                    .forEach(id -> source.put(key(id), Rows.row(id, "old")));
            Map<Row, Row> target = new HashMap<>(source);
            Fold fold = new Fold(Rows.TABLE, key -> false, 0);
            for (int step = random.nextInt(12); step > 0; step--) {
                RowChange change = anyChange(
                        source.get(key(random.nextInt(4))), Rows.row(random.nextInt(4), "v" + step), source, random);
                if (change.before() != null) {
                    source.remove(Rows.TABLE.keyOf(change.before()));
                }
                if (change.after() != null) {
                    source.put(Rows.TABLE.keyOf(change.after()), change.after());
                }
                assertThat(fold.add(change)).isTrue();
            }
            List<Row> deletes = new ArrayList<>();
            List<Row> inserts = new ArrayList<>();
            fold.drainTo(deletes, (key, row) -> assertThat(target.put(key, row)).isNotNull(), inserts);
            deletes.forEach(key -> assertThat(target.remove(key)).isNotNull());
            inserts.forEach(
                    row -> assertThat(target.put(Rows.TABLE.keyOf(row), row)).isNull());
            assertThat(target).as("seed %d", seed).isEqualTo(source);
        }
    }

    private static RowChange anyChange(Row existing, Row next, Map<Row, Row> table, Random random) {
        if (existing != null && random.nextInt(3) == 0) {
            return RowChange.delete(Rows.TABLE, existing);
        }
        if (table.containsKey(Rows.TABLE.keyOf(next))) {
            return RowChange.update(Rows.TABLE, null, next);
        }
        return existing == null ? RowChange.insert(Rows.TABLE, next) : RowChange.update(Rows.TABLE, existing, next);
    }

    private static Row key(int id) {
        return Row.of(Integer.toString(id));
    }
}
