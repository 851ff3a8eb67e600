package dev.tandem.spi;

import java.math.BigInteger;

/** A node generates the keys {@code offset}, {@code offset + step} and so on. */
public record Stride(long step, long offset) {
    public static final Stride EVERY_NUMBER = new Stride(1, 1);

    public boolean meets(Stride other) {
        long common =
                BigInteger.valueOf(step).gcd(BigInteger.valueOf(other.step)).longValue();
        return (offset - other.offset) % common == 0;
    }
}
