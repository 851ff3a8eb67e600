package dev.tandem.spi;

import java.util.List;
import java.util.Optional;

/** What a server does so that a comparison need not fetch every row: it cuts tables, and hashes their rows. */
public interface RowSieve {
    enum Hash {
        /** A sum over the rows, by the engine's own hash functions. */
        OWN,
        /** SHA-256 of the rows' texts, joined in the order of their key. */
        BLOCK,
        /** A sum of the SHA-256 of each row's text. */
        SUM
    }

    /** Equal digests mean equal rows. Unequal ones prove nothing, since engines may print or order equal rows differently. */
    record Digest(long rows, long hash) {}

    boolean hashes(Probe.Cell cell);

    /** Empty if the rows are too large for the server to hash whole. */
    Optional<Digest> digest(Probe.Slice slice, Hash hash, List<Probe.Axis> order);

    /** The least and the greatest value of a column, or neither if there is no row. */
    List<String> ends(Probe.Relation relation, Probe.Column column);

    /** The condition that holds for a random fraction of the rows. */
    String sample(double fraction);

    /** The condition for a range. A bound has a canonical value for each axis, or none at an open end. */
    String range(List<Probe.Axis> axes, List<String> above, List<String> upTo);

    /** The condition that an integer, divided by {@code block} and rounded up, leaves this remainder. NULL counts as 0. */
    String remainder(Probe.Cell integer, int block, int divisor, int remainder);

    /** The same for a hash of some cells, which every engine works out alike. */
    String remainderOfHash(List<Probe.Cell> cells, int divisor, int remainder);
}
