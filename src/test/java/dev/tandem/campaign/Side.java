package dev.tandem.campaign;

import java.util.Locale;

/** One of the two nodes. Each numbers its transactions in a range of its own. */
enum Side {
    EAST,
    WEST;

    private static final long RANGE = 1_000_000_000;

    static Side of(long transaction) {
        return transaction < WEST.first() ? EAST : WEST;
    }

    Side other() {
        return this == EAST ? WEST : EAST;
    }

    long first() {
        return (ordinal() + 1) * RANGE;
    }

    long last() {
        return first() + RANGE - 1;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
