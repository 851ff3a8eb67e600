package dev.tandem.connector.mysql;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import dev.tandem.spi.Resume;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Numbers the transactions as they are read, and can name those up to any position that is not acknowledged yet. */
final class GtidHistory {
    /** Transactions at consecutive positions whose GTIDs are one prefix with consecutive numbers. */
    private static final class Run {
        final String prefix;
        long position;
        long number;
        long count = 1;

        Run(String prefix, long position, long number) {
            this.prefix = prefix;
            this.position = position;
            this.number = number;
        }
    }

    /** An XA transaction's rows lie at one position, and are delivered at another. */
    private record Prepared(long position, long ended) {}

    private final MySqlNode node;
    private final Deque<Run> runs = new ArrayDeque<>();
    private final Map<Long, Prepared> prepared = new HashMap<>();
    private final long applied;
    private final String appliedSet;
    private String baseSet;
    private long position;

    GtidHistory(Resume resume, MySqlNode node) {
        String[] token = resume.token().split(";", -1);
        this.node = node;
        this.position = Long.parseLong(token[0]);
        this.baseSet = token[1];
        this.appliedSet = token[2];
        this.applied = resume.applied();
    }

    static String token(long start, String setAtStart, String appliedSet) {
        return start + ";" + setAtStart + ";" + appliedSet;
    }

    static long count(String set, Server server) {
        return server.isMariaDb()
                ? Stream.of(set.split(",", -1))
                        .mapToLong(gtid -> Long.parseLong(gtid.substring(gtid.lastIndexOf('-') + 1)))
                        .sum()
                : new GtidSet(set)
                        .getUUIDSets().stream()
                                .flatMap(source -> source.getIntervals().stream())
                                .mapToLong(interval -> interval.getEnd() - interval.getStart() + 1)
                                .sum();
    }

    synchronized String startSet() {
        return baseSet;
    }

    String appliedSet() {
        return appliedSet;
    }

    /** Returns the next transaction's position. */
    synchronized long add(String prefix, long number) {
        Run last = runs.peekLast();
        position++;
        if (last != null && last.number + last.count == number && last.prefix.equals(prefix)) {
            last.count++;
        } else {
            runs.add(new Run(prefix, position, number));
        }
        // After a failover, another server may have the same transactions in another order, or more of them.
        if (position == applied && !parts(setAt(position)).equals(parts(appliedSet))) {
            throw MySqlCapture.gap(node, "the log has other transactions before the job's checkpoint than it had");
        }
        return position;
    }

    private static Set<String> parts(String set) {
        return Set.of(set.toLowerCase(Locale.ROOT).split(",", -1));
    }

    synchronized void prepared(long at) {
        prepared.put(at, new Prepared(at, Long.MAX_VALUE));
    }

    synchronized void ended(long preparedAt, long at) {
        prepared.put(preparedAt, new Prepared(preparedAt, at));
    }

    private long startFor(long floor) {
        return prepared.values().stream()
                .filter(xa -> xa.position() <= floor && floor < xa.ended())
                .mapToLong(xa -> xa.position() - 1)
                .min()
                .orElse(floor);
    }

    private String setAt(long upTo) {
        boolean mariaDb = node.server().isMariaDb();
        GtidSet set = mariaDb ? new MariadbGtidSet(baseSet) : new GtidSet(baseSet);
        for (Run run : runs) {
            long count = Math.min(run.count, upTo - run.position + 1);
            if (count <= 0) {
                break;
            }
            for (long i = mariaDb ? count - 1 : 0; i < count; i++) {
                set.add(run.prefix + (run.number + i));
            }
        }
        return set.toString();
    }

    synchronized String token(long floor, long nowApplied) {
        long start = startFor(floor);
        String atStart = setAt(start);
        return token(start, atStart, nowApplied == start ? atStart : setAt(nowApplied));
    }

    synchronized void forgetUpTo(long floor) {
        long start = startFor(floor);
        baseSet = setAt(start);
        prepared.values().removeIf(xa -> xa.ended() <= floor);
        for (Run first = runs.peek(); first != null && first.position <= start; first = runs.peek()) {
            long gone = Math.min(first.count, start - first.position + 1);
            first.position += gone;
            first.number += gone;
            first.count -= gone;
            if (first.count == 0) {
                runs.remove();
            }
        }
    }
}
