package dev.tandem.replicate.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.model.Change;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.model.Truncation;
import dev.tandem.support.Rows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacklogTest {
    @TempDir
    Path scratch;

    @Test
    void givesBackAnyStretchUnchangedAfterSpilling() {
        Random random = new Random(1);
        List<Transaction> all = new ArrayList<>();
        try (Backlog backlog = new Backlog(scratch, 3 << 20)) {
            for (int position = 1; position <= 3000; position++) {
                Row row = Rows.row(position, random.nextInt(10) == 0 ? null : "é".repeat(random.nextInt(4000)));
                Change change = List.of(
                                RowChange.insert(Rows.TABLE, row),
                                RowChange.delete(Rows.TABLE, row),
                                RowChange.update(Rows.TABLE, Rows.row(0, ""), row),
                                new Truncation(List.of(Rows.TABLE)))
                        .get(random.nextInt(4));
                all.add(Rows.transaction(position, random.nextLong(), change));
                backlog.append(all.get(position - 1));
            }
            assertThat(scratch).isNotEmptyDirectory();
            for (int after = 0; after < 3000; after += 1 + random.nextInt(300)) {
                int upTo = after + random.nextInt(3001 - after);
                backlog.discardUpTo(after);
                assertThat(backlog.between(after, upTo)).containsExactlyElementsOf(all.subList(after, upTo));
            }
        }
        assertThat(scratch).isEmptyDirectory();
    }
}
