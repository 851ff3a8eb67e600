package dev.tandem.connector.mysql;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Numbers the transactions that a reader has told of, and those that it has passed over without a word. */
final class SkippedGtids {
    private final GtidHistory history;
    private final boolean mariaDb;
    private final GtidSet seen;

    SkippedGtids(GtidHistory history, boolean mariaDb) {
        this.history = history;
        this.mariaDb = mariaDb;
        this.seen = mariaDb ? new MariadbGtidSet(history.startSet()) : new GtidSet(history.startSet());
    }

    /** Returns the transaction's position. */
    long add(String gtid) {
        int numberAt = gtid.lastIndexOf(mariaDb ? '-' : ':') + 1;
        seen.add(gtid);
        return history.add(gtid.substring(0, numberAt), Long.parseLong(gtid.substring(numberAt)));
    }

    /** Adds what the reader's set has beyond ours, and returns whether it had anything. */
    boolean catchUp(String set) {
        String ours = seen.toString();
        if (set.equals(ours)) {
            return false;
        }
        List<String> skipped = Stream.of(set.split(",", -1))
                .filter(part -> !List.of(ours.split(",", -1)).contains(part))
                .sorted()
                .flatMap(part -> mariaDb ? Stream.of(part) : unseen(part).stream())
                .toList();
        skipped.forEach(this::add);
        return !skipped.isEmpty();
    }

    /** One server's part of a set is its id, followed by tags and ranges. What is new lies at the end of a range. */
    private List<String> unseen(String part) {
        String[] fields = part.split(":", -1);
        String prefix = fields[0] + ":";
        List<String> unseen = new ArrayList<>();
        for (String field : List.of(fields).subList(1, fields.length)) {
            if (!Character.isDigit(field.charAt(0))) {
                prefix = fields[0] + ":" + field + ":";
                continue;
            }
            long first = Long.parseLong(field.replaceFirst("-.*", ""));
            long last = Long.parseLong(field.replaceFirst(".*-", ""));
            long known = last;
            while (known >= first && !new GtidSet(prefix + known).isContainedWithin(seen)) {
                known--;
            }
            for (long number = known + 1; number <= last; number++) {
                unseen.add(prefix + number);
            }
        }
        return unseen;
    }
}
