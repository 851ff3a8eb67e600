package dev.tandem.compare;

import static java.util.Objects.requireNonNull;

import dev.tandem.spi.MisfitException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Walks two sides' rows in the order of their keys, and checks that order as it goes. */
final class Matching {
    /** So many rows of one side may have the same key. */
    private static final int MOST_TWINS = 10_000;

    interface Rows {
        @Nullable
        Match next();
    }

    /** A server has sorted in another way than the client does. What has been found so far is void. */
    static final class OutOfOrder extends RuntimeException {
        private static final long serialVersionUID = 1L;

        OutOfOrder() {
            super(null, null, false, false);
        }
    }

    private static final class Cursor {
        private final Rows rows;
        private @Nullable Match head;
        private boolean twinFollows;

        Cursor(Rows rows) {
            this.rows = rows;
            this.head = rows.next();
        }

        Match take() {
            Match taken = requireNonNull(head);
            head = rows.next();
            int order = head == null ? -1 : Match.byKey(taken, head);
            if (order > 0) {
                throw new OutOfOrder();
            }
            twinFollows = order == 0;
            return taken;
        }

        List<Match> twinsOf(Match first) {
            List<Match> twins = new ArrayList<>(List.of(first));
            while (twinFollows) {
                twins.add(take());
                if (twins.size() > MOST_TWINS) {
                    throw new MisfitException(
                            "more than " + MOST_TWINS + " rows have one key; choose key columns that tell rows apart");
                }
            }
            return twins;
        }
    }

    private Matching() {}

    static void run(TablePair pair, RowForm form, Both<Rows> sides, Consumer<Match> sink) {
        Cursor source = new Cursor(sides.source());
        Cursor target = new Cursor(sides.target());
        while (source.head != null || target.head != null) {
            int order = source.head == null ? 1 : target.head == null ? -1 : Match.byKey(source.head, target.head);
            if (order != 0) {
                sink.accept((order < 0 ? source : target).take());
                continue;
            }
            Match ours = source.take();
            Match theirs = target.take();
            if (pair.keys() > 0 && (source.twinFollows || target.twinFollows)) {
                twins(pair, form, new Both<>(source.twinsOf(ours), target.twinsOf(theirs)), sink);
            } else {
                sink.accept(paired(form, ours, theirs));
            }
        }
    }

    private static Match paired(RowForm form, Match ours, Match theirs) {
        return new Match(form.outcome(ours.source(), theirs.target()), ours.key(), ours.source(), theirs.target());
    }

    /** Equal rows find each other first. The others are paired in the order of their values, so that every method gives one result. */
    private static void twins(TablePair pair, RowForm form, Both<List<Match>> twins, Consumer<Match> sink) {
        Both<Deque<Map.Entry<byte[], Match>>> sorted = Both.of(side -> twins.get(side).stream()
                .map(row -> Map.entry(form.key(form.row(side, row.line(side)).texts(), pair.width()), row))
                .sorted(Map.Entry.comparingByKey(Arrays::compareUnsigned))
                .collect(Collectors.toCollection(ArrayDeque::new)));
        Both<Deque<Match>> left = Both.of(side -> new ArrayDeque<>());
        while (!sorted.all(Deque::isEmpty)) {
            int order = sorted.source().isEmpty()
                    ? 1
                    : sorted.target().isEmpty()
                            ? -1
                            : Arrays.compareUnsigned(
                                    sorted.source().element().getKey(),
                                    sorted.target().element().getKey());
            if (order == 0) {
                sink.accept(paired(
                        form,
                        sorted.source().remove().getValue(),
                        sorted.target().remove().getValue()));
            } else {
                left.get(order < 0).add(sorted.get(order < 0).remove().getValue());
            }
        }
        while (left.all(rows -> !rows.isEmpty())) {
            sink.accept(paired(form, left.source().remove(), left.target().remove()));
        }
        left.stream().flatMap(Deque::stream).forEach(sink);
    }
}
