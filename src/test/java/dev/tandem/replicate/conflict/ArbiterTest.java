package dev.tandem.replicate.conflict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.config.ConflictPolicy;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.state.Mark;
import dev.tandem.support.Rows;
import dev.tandem.support.ScriptedCapture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArbiterTest {
    @TempDir
    Path scratch;

    private LogReader eastLog;
    private LogReader westLog;
    private Arbiter eastToWest;
    private Arbiter westToEast;

    @BeforeEach
    void twoNodesWithRoomForTwoKeysInMemory() {
        eastLog = ScriptedCapture.reader("east", new Mark(0, 0), scratch);
        westLog = ScriptedCapture.reader("west", new Mark(0, 0), scratch);
        Peer east = new Peer("east", eastLog, AppliedHistory.none());
        Peer west = new Peer("west", westLog, AppliedHistory.none());
        Policies policies = new Policies(table -> ConflictPolicy.UNSET);
        eastToWest = new Arbiter(east, west, policies, scratch.resolve("0"), 2);
        westToEast = new Arbiter(west, east, policies, scratch.resolve("1"), 2);
    }

    @AfterEach
    void close() {
        eastToWest.close();
        westToEast.close();
        eastLog.close();
        westLog.close();
    }

    private static Transaction write(long position, long time, int id) {
        return Rows.transaction(position, time, RowChange.update(Rows.TABLE, null, Rows.row(id, "v")));
    }

    private Judge.Verdict judge(long position, long time, int id) {
        return eastToWest
                .judge(Rows.TABLE, 0, westLog.position())
                .of(Row.of(Integer.toString(id)), write(position, time, id));
    }

    @Test
    void judgesKeysThatHaveSpilledToDisk() {
        IntStream.rangeClosed(1, 50).forEach(id -> westLog.transaction(write(id, 100 + id, id)));
        assertThat(List.of(judge(1, 100, 1), judge(1, 102, 1), judge(1, 0, 51)))
                .containsExactly(Judge.Verdict.LOSES, Judge.Verdict.WINS, Judge.Verdict.UNOPPOSED);
        assertThat(scratch.resolve("0")).exists();
    }

    @Test
    void theNodeNameBreaksATie() {
        westLog.transaction(write(1, 100, 1));
        assertThat(judge(1, 100, 1)).isEqualTo(Judge.Verdict.LOSES);
    }

    @Test
    void aWriteThatHadSeenItsRivalIsUnopposedWhateverTheClocksSay() {
        westLog.transaction(write(5, 900, 1));
        westToEast.committed(20, new Mark(5, 900));
        assertThat(List.of(judge(19, 100, 1), judge(21, 100, 1)))
                .containsExactly(Judge.Verdict.LOSES, Judge.Verdict.UNOPPOSED);
    }

    @Test
    void noticesAWriteThatSlippedInBeforeTheBarrier() {
        westLog.transaction(write(5, 100, 1));
        List<Transaction> delete = List.of(Rows.transaction(1, 200, RowChange.delete(Rows.TABLE, Rows.row(1, null))));
        assertThat(Stream.of(4L, 5L)
                        .map(horizon -> eastToWest.raced(
                                delete,
                                List.of(Rows.TABLE.name()),
                                UnaryOperator.identity(),
                                new TreeMap<>(Map.of(0L, horizon)),
                                9)))
                .containsExactly(true, false);
    }

    @Test
    void writesBeyondABatchInDoubtAreNotSentOn() {
        westLog.transaction(write(5, 100, 1));
        CompletableFuture<Long> barrier = CompletableFuture.supplyAsync(() -> eastToWest.finalBarrier(Duration.ZERO));
        await().until(() -> !westLog.behindBy().isZero());
        westLog.heartbeat(1, 6);
        assertThat(westToEast.sendable(9)).isLessThanOrEqualTo(barrier.join());
        eastToWest.committed(6, new Mark(1, 0));
        assertThat(westToEast.sendable(9)).isEqualTo(9);
    }

    @Test
    void theFloorKeepsWhatAPendingWriteHasNotSeen() {
        eastToWest.committed(10, new Mark(3, 30));
        westToEast.committed(4, new Mark(12, 0));
        eastToWest.committed(20, new Mark(7, 70));
        assertThat(eastToWest.floor(new Mark(7, 70))).isEqualTo(new Mark(3, 30));
    }
}
