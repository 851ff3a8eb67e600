package dev.tandem.compare;

import dev.tandem.config.CompareSettings;
import dev.tandem.config.CompareSettings.Method;
import dev.tandem.config.JobSettings;
import dev.tandem.model.LogicalType.Family;
import dev.tandem.model.RowCounts;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.TableShape;
import dev.tandem.schema.cross.ValueMap;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.MisfitException;
import dev.tandem.spi.Probe;
import dev.tandem.spi.RowSieve;
import dev.tandem.spi.Snapshot;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table in one comparison: how its parts are compared, and what they have given. Any thread may use it. */
final class TableRun {
    /** After so many parts in a row whose digests differ, hashing is only tried now and then. */
    private static final int HOPELESS = 6;

    private static final int TRY_EVERY = 16;

    /**
     * What all tables of a comparison share.
     *
     * @param keep how many rows of each outcome a part has to keep
     * @param sortMemory for each side of a part
     */
    record Shared(
            CompareSettings settings,
            Probes probes,
            Workspace workspace,
            RowCounts keep,
            LongSupplier sortMemory,
            LongAdder rowsSeen) {}

    final int number;
    final TablePair pair;
    final Cutter cutter;
    final Set<String> problems = Collections.synchronizedSet(new LinkedHashSet<>());
    final Set<String> notes = Collections.synchronizedSet(new LinkedHashSet<>());
    final NavigableMap<Integer, PartResult> results = new java.util.concurrent.ConcurrentSkipListMap<>();

    private final Shared shared;
    private final Both<ValueMap> maps;
    private final Optional<RowSieve.Hash> hash;
    private final AtomicInteger misses = new AtomicInteger();
    private volatile Optional<Both<List<Probe.Axis>>> order;
    private volatile List<Part> parts = List.of();

    TableRun(int number, TablePair pair, JobSettings job, Shared shared, Both<Probe> probes, boolean sameHashFamily) {
        this.number = number;
        this.pair = pair;
        this.shared = shared;
        boolean sieved = probes.all(probe -> probe.sieve().isPresent());
        this.cutter = new Cutter(pair, shared.settings(), job.values(), sieved);
        boolean crosses = !sieved
                || shared.probes().sites().source().dialect()
                        != shared.probes().sites().target().dialect();
        this.maps = pair.cells()
                .map(cells -> new ValueMap(
                        job.values(),
                        crosses,
                        new TableShape(
                                "",
                                pair.name(),
                                cells.stream()
                                        .map(cell -> new TableShape.Column(
                                                cell.column().name(),
                                                cell.column().type()))
                                        .toList(),
                                List.of(),
                                true)));
        Method asked = shared.settings().method();
        this.hash = Optional.of(sameHashFamily ? RowSieve.Hash.OWN : RowSieve.Hash.BLOCK)
                .filter(kind -> (asked == Method.AUTO || asked == Method.CHECKSUM) && sieved && isHashable(probes));
        this.order = Axes.ofClient(pair).filter(axes -> asked == Method.INLINE || (asked != Method.CLIENT && sieved));
        problems.addAll(pair.problems());
        notes.addAll(pair.notes());
        if (maps.source().isActive()) {
            notes.add("values count as what unfit-values puts in their place");
        }
        if (asked != Method.AUTO && method() != asked) {
            notes.add("compared by " + method().label() + ", since the servers cannot "
                    + (asked == Method.INLINE ? "sort by its key" : "hash its columns alike"));
        }
    }

    /** A float's digits only mean the same beside a float of its own size. */
    private boolean isHashable(Both<Probe> probes) {
        return IntStream.range(0, pair.width()).allMatch(place -> {
            Both<Family> families = pair.families(place);
            return (families.source() == families.target()
                            || families.all(family -> family != Family.REAL && family != Family.DOUBLE))
                    && Both.of(side -> probes.get(side)
                                    .sieve()
                                    .orElseThrow()
                                    .hashes(pair.cell(place).get(side)))
                            .all(hashes -> hashes);
        });
    }

    Method method() {
        return hash.isPresent() ? Method.CHECKSUM : order.isPresent() ? Method.INLINE : Method.CLIENT;
    }

    List<Part> parts() {
        return parts;
    }

    void parts(List<Part> all) {
        parts = all;
    }

    RowForm form() {
        return new RowForm(pair, shared.settings().tolerance(), maps);
    }

    RowCounts counts() {
        return results.values().stream().map(PartResult::counts).reduce(RowCounts.NONE, RowCounts::plus);
    }

    /** What is wrong with one table does not end the comparison, but a node that is down does. */
    void attempt(Runnable work) {
        try {
            work.run();
        } catch (DatabaseException e) {
            if (e.kind() == DatabaseException.Kind.UNAVAILABLE) {
                throw e;
            }
            problems.add("not all rows are checked: " + e.getMessage());
        } catch (MisfitException e) {
            problems.add("not all rows are checked: " + e.reason());
        }
    }

    /** With {@code earlier}, only the rows that were suspects there can be suspects again: all others have been seen equal. */
    void compare(Part part, Suspects.@Nullable Earlier earlier) {
        results.remove(part.ordinal());
        attempt(() -> {
            long equalWanted = equalWanted(part);
            PartResult result = Optional.of(part)
                    .filter(any -> equalWanted == 0)
                    .flatMap(this::byDigest)
                    .orElseGet(() -> fetch(
                            part,
                            earlier,
                            RowCounts.of(outcome -> outcome == RowOutcome.EQUAL
                                    ? equalWanted
                                    : shared.keep().get(outcome))));
            results.put(part.ordinal(), result);
        });
    }

    /** The equal rows that are kept are the first ones, whichever part ends first. */
    private long equalWanted(Part part) {
        long wanted = shared.keep().equal();
        for (Iterator<PartResult> before =
                        results.headMap(part.ordinal()).values().iterator();
                wanted > 0 && before.hasNext(); ) {
            wanted -= before.next().counts().equal();
        }
        return Math.max(0, wanted);
    }

    private Optional<PartResult> byDigest(Part part) {
        if (hash.isEmpty() || (misses.get() >= HOPELESS && part.ordinal() % TRY_EVERY != 0)) {
            return Optional.empty();
        }
        Axes axes = cutter.axes();
        boolean inKeyOrder = axes.indexed()
                && axes.size() == pair.keys()
                && part.conditions().isEmpty()
                && part.remainder() < 0;
        RowSieve.Hash kind = hash.get() == RowSieve.Hash.BLOCK && !inKeyOrder ? RowSieve.Hash.SUM : hash.get();
        Both<Optional<RowSieve.Digest>> digests = shared.probes()
                .use(probes -> Both.atOnce(side -> probes.get(side)
                        .sieve()
                        .orElseThrow()
                        .digest(
                                cutter.slice(side, probes.get(side), part),
                                kind,
                                axes.sides().get(side))));
        Optional<RowSieve.Digest> common =
                digests.source().filter(digest -> digests.target().equals(digests.source()));
        misses.updateAndGet(count -> common.isPresent() ? 0 : count + 1);
        common.ifPresent(digest -> shared.rowsSeen().add(digest.rows()));
        return common.map(digest -> PartResult.equal(part, digest.rows(), digest.hash(), false, false));
    }

    private PartResult fetch(Part part, Suspects.@Nullable Earlier earlier, RowCounts keep) {
        Optional<Both<List<Probe.Axis>>> asked = order;
        try (PartTally tally = new PartTally(keep, shared.workspace()::newFile);
                Spool.In suspects =
                        Spool.open(earlier == null ? null : earlier.result().spool());
                ClientSort ours = new ClientSort(shared.sortMemory().getAsLong(), shared.workspace()::newFile);
                ClientSort theirs = new ClientSort(shared.sortMemory().getAsLong(), shared.workspace()::newFile)) {
            Consumer<Match> sink = earlier == null ? tally : new Suspects(suspects, earlier.ifChanged(), form(), tally);
            return shared.probes().use(probes -> {
                Both<Matching.Rows> rows = Both.atOnce(side -> {
                    Matching.Rows read = rows(
                            side,
                            probes.get(side)
                                    .read(
                                            cutter.slice(side, probes.get(side), part),
                                            asked.map(axes -> axes.get(side)).orElse(List.of())));
                    return asked.isPresent() ? read : (side ? ours : theirs).of(read);
                });
                Matching.run(pair, form(), rows, sink);
                return tally.result(part);
            });
        } catch (Matching.OutOfOrder e) {
            if (asked.isEmpty()) {
                throw new IllegalStateException("the client's own sort has failed", e);
            }
            order = Optional.empty();
            notes.add("a server gave rows in another order than was asked for, so the client has sorted them");
            return fetch(part, earlier, keep);
        }
    }

    private Matching.Rows rows(boolean side, Snapshot.Lines lines) {
        RowForm form = form();
        return () -> {
            byte[] line = lines.next();
            if (line != null && side) {
                shared.rowsSeen().increment();
            }
            return line == null ? null : Match.lone(side, form.key(side, line), line);
        };
    }

    /** A row can meet one of the user's conditions on the source and another on the target, so parts with lone rows are compared as one. */
    Optional<Part> joinStrays() {
        List<PartResult> lonely = results.values().stream()
                .filter(result -> !result.part().conditions().isEmpty()
                        && result.counts().onlyInSource() + result.counts().onlyInTarget() > 0)
                .toList();
        if (lonely.size() < 2 || counts().onlyInSource() == 0 || counts().onlyInTarget() == 0) {
            return Optional.empty();
        }
        lonely.forEach(result -> results.remove(result.part().ordinal()));
        return Optional.of(Part.meeting(lonely.stream()
                .flatMap(result -> result.part().conditions().stream())
                .toList()));
    }
}
