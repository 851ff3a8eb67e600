package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import java.util.List;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/** Which history of which cluster a log belongs to. After a promotion, equal positions may hold other transactions. */
record Timeline(String system, int number) {
    static Timeline of(Link replication) {
        List<String> identity = replication.rows("IDENTIFY_SYSTEM").get(0);
        return new Timeline(identity.get(0), Integer.parseInt(identity.get(1)));
    }

    String token() {
        return system + ":" + number;
    }

    /** Why this log is not the one that was read up to a position under that token, if it is not. */
    Optional<String> departureFrom(String token, long position, Link replication) {
        String[] earlier = token.split("[:\\s]", 3);
        if (!earlier[0].equals(system)) {
            return Optional.of("the server is another cluster than the one that the job has read");
        } else if (earlier[1].equals(Integer.toString(number))) {
            return Optional.empty();
        }
        // Each line of a history names an ancestor, and the position at which it was left.
        boolean descends = number > 1
                && replication
                        .rows("TIMELINE_HISTORY " + number)
                        .get(0)
                        .get(1)
                        .lines()
                        .map(line -> line.split("\t", -1))
                        .anyMatch(fork -> fork[0].equals(earlier[1])
                                && LogSequenceNumber.valueOf(fork[1]).asLong() > position);
        return descends
                ? Optional.empty()
                : Optional.of("the server was promoted or restored without all that the job had read");
    }
}
