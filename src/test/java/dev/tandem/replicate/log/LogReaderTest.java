package dev.tandem.replicate.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tandem.model.Transaction;
import dev.tandem.state.Mark;
import dev.tandem.support.Rows;
import dev.tandem.support.ScriptedCapture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogReaderTest {
    @TempDir
    Path scratch;

    @Test
    void commitTimeNeverGoesBackAlongTheLog() {
        try (LogReader log = ScriptedCapture.reader("east", new Mark(0, 50), scratch)) {
            log.transaction(Rows.transaction(1, 40));
            log.transaction(Rows.transaction(2, 70));
            log.transaction(Rows.transaction(3, 60));
            assertThat(log.between(0, 3)).extracting(Transaction::commitTime).containsExactly(50L, 70L, 70L);
        }
    }

    @Test
    void aBarrierWakesASenderThatSleptThroughItsHeartbeat() {
        ScriptedCapture capture = new ScriptedCapture();
        try (LogReader log = capture.read("east", new Mark(0, 0), scratch)) {
            CompletableFuture<Long> barrier = CompletableFuture.supplyAsync(() -> log.barrier(Log.NO_DEADLINE));
            await().until(() -> capture.lastBeat() > 1);
            log.heartbeat(1, 7);
            assertThat(barrier.join()).isEqualTo(7);
        }
    }

    @Test
    void aBarrierGivesUpAtItsDeadline() {
        try (LogReader log = ScriptedCapture.reader("east", new Mark(0, 0), scratch)) {
            assertThatThrownBy(() -> log.barrier(Duration.ofMillis(10))).isInstanceOf(ReaderBehindException.class);
        }
    }
}
