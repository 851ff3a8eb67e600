package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.model.Bytes;
import dev.tandem.spi.Snapshot;
import java.util.Optional;
import java.util.function.Predicate;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** COPY in both directions. */
final class CopyStream {
    private static final int PACKET = 128 << 10;

    private CopyStream() {}

    /** Calls {@code nextLine} to add a line until it returns false, and returns the number of rows loaded. */
    static long in(Link link, String sql, Predicate<Bytes> nextLine) {
        return link.call(connection -> {
            CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            try {
                Bytes packet = new Bytes(1024);
                for (boolean more = true; more; ) {
                    more = nextLine.test(packet);
                    if (!more || packet.size() >= PACKET) {
                        copy.writeToCopy(packet.array(), 0, packet.size());
                        packet.clear();
                    }
                }
            } catch (RuntimeException e) {
                copy.cancelCopy();
                throw e;
            }
            return copy.endCopy();
        });
    }

    static long in(Link link, String sql, Snapshot.Lines lines) {
        return in(link, sql, packet -> {
            byte[] line = lines.next();
            if (line != null) {
                packet.add(line, 0, line.length);
            }
            return line != null;
        });
    }

    static Snapshot.Lines out(Link link, String query) {
        return out(link, query, "");
    }

    /** The first row comes behind the format's header, and the end mark is a row of its own. */
    static Snapshot.Lines outBinary(Link link, String query) {
        return out(link, query, " (FORMAT binary)");
    }

    private static Snapshot.Lines out(Link link, String query, String options) {
        CopyOut copy = link.call(connection ->
                connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT" + options));
        return () -> link.call(connection -> Optional.ofNullable(copy.readFromCopy()))
                .orElse(null);
    }
}
