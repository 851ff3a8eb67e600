package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.RowCounts;
import dev.tandem.model.RowOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Counts a part's rows, and keeps those that are needed later. */
final class PartTally implements Consumer<Match>, AutoCloseable {
    private final RowCounts keep;
    private final Supplier<Path> files;
    private final Map<RowOutcome, long[]> counts = new EnumMap<>(RowOutcome.class);
    private long sourceRows;
    private long targetRows;
    private long sourceDigest;
    private long targetDigest;
    private @Nullable Path file;
    private Spool.@Nullable Out out;

    PartTally(RowCounts keep, Supplier<Path> files) {
        this.keep = keep;
        this.files = files;
        Stream.of(RowOutcome.values()).forEach(outcome -> counts.put(outcome, new long[1]));
    }

    private static long hash(byte[] line) {
        return line.length == 0 ? 0 : MurmurHash3.hash128x64(line)[0];
    }

    /** Equal rows count as the source prints them, and a row that is not settled is in neither digest. */
    @Override
    public void accept(Match row) {
        RowOutcome outcome = row.outcome();
        sourceRows += Integer.signum(row.source().length);
        targetRows += Integer.signum(row.target().length);
        if (outcome != RowOutcome.IN_FLIGHT && outcome != RowOutcome.UNCHECKED) {
            long ours = hash(row.source());
            sourceDigest += ours;
            targetDigest += outcome == RowOutcome.EQUAL ? ours : hash(row.target());
        }
        if (requireNonNull(counts.get(outcome))[0]++ < keep.get(outcome)) {
            try {
                if (out == null) {
                    file = files.get();
                    out = new Spool.Out(Files.newOutputStream(file));
                }
                out.writeEntry(row);
            } catch (IOException e) {
                throw Spool.failure(e);
            }
        }
    }

    PartResult result(Part part) {
        return new PartResult(
                part,
                RowCounts.of(outcome -> requireNonNull(counts.get(outcome))[0]),
                new Both<>(sourceRows, targetRows),
                new Both<>(sourceDigest, targetDigest),
                true,
                false,
                file);
    }

    /** The result with its suspects judged anew. The old one must have kept them all. */
    static PartResult revised(PartResult old, Supplier<Path> files, Function<Match, RowOutcome> judge) {
        RowCounts all = RowCounts.of(outcome -> Long.MAX_VALUE);
        try (PartTally before = new PartTally(RowCounts.NONE, files);
                PartTally after = new PartTally(all, files)) {
            Spool.forEach(old.spool(), row -> {
                before.accept(row);
                after.accept(row.outcome() == RowOutcome.EQUAL ? row : row.as(judge.apply(row)));
            });
            PartResult was = before.result(old.part());
            PartResult is = after.result(old.part());
            return new PartResult(
                    old.part(),
                    RowCounts.of(outcome -> old.counts().get(outcome)
                            - was.counts().get(outcome)
                            + is.counts().get(outcome)),
                    old.rows(),
                    Both.of(side -> old.digests().get(side)
                            - was.digests().get(side)
                            + is.digests().get(side)),
                    true,
                    false,
                    is.spool());
        }
    }

    @Override
    public void close() {
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException e) {
            throw Spool.failure(e);
        }
    }
}
