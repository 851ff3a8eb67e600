package dev.tandem.jdbc;

import java.math.BigDecimal;
import java.util.HexFormat;

/** Prints values in the form in which rows travel, which is the one that PostgreSQL prints. */
public final class ValueText {
    /** The scale of the type that stands in for a number without bounds, whose zeros at the end were never written. */
    public static final int UNBOUNDED_SCALE = 30;

    private static final int LEAST_PLAIN_EXPONENT = -4;

    private ValueText() {}

    public static String bytes(byte[] bytes, int from, int to) {
        return "\\x" + HexFormat.of().formatHex(bytes, from, to);
    }

    public static String decimal(BigDecimal value) {
        return (value.scale() == UNBOUNDED_SCALE ? value.stripTrailingZeros() : value).toPlainString();
    }

    public static String real(float value) {
        return floating(tools.jackson.core.io.NumberOutput.toString(value, true), 6);
    }

    public static String real(double value) {
        return floating(tools.jackson.core.io.NumberOutput.toString(value, true), 15);
    }

    /** The shortest digits that give the same number back. */
    private static String floating(String shortest, int mostPlainDigits) {
        BigDecimal value = new BigDecimal(shortest).stripTrailingZeros();
        int exponent = value.precision() - value.scale() - 1;
        if (value.signum() == 0) {
            return shortest.startsWith("-") ? "-0" : "0";
        } else if (exponent >= LEAST_PLAIN_EXPONENT && exponent < mostPlainDigits) {
            return value.toPlainString();
        }
        return value.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    /** A time without the zeros that end its fraction of a second. */
    public static String time(String printed) {
        int end = printed.length();
        if (printed.indexOf('.') >= 0) {
            while (printed.charAt(end - 1) == '0') {
                end--;
            }
            end -= printed.charAt(end - 1) == '.' ? 1 : 0;
        }
        return printed.substring(0, end);
    }
}
