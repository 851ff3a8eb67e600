package dev.tandem.model;

import dev.tandem.model.LogicalType.Family;

/** Prints equal keys alike, whichever engine they come from. Every engine reads the result as the same value. */
final class KeyForm {
    private KeyForm() {}

    /** Rows without a key are told apart as printed, so a number's or a text's padding stays there. */
    static boolean differsByEngine(Family family, boolean keyless) {
        return family == Family.BOOLEAN
                || family == Family.INSTANT
                || (!keyless && (family == Family.DECIMAL || family == Family.CHAR));
    }

    static String of(String value, Family family) {
        return switch (family) {
            case BOOLEAN -> value.equals("t") ? "1" : value.equals("f") ? "0" : value;
            case INSTANT -> value.endsWith("+00") ? value.substring(0, value.length() - "+00".length()) : value;
            case DECIMAL -> value.indexOf('.') < 0 ? value : withoutTrailing(withoutTrailing(value, '0'), '.');
            case CHAR -> withoutTrailing(value, ' ');
            default -> value;
        };
    }

    private static String withoutTrailing(String text, char padding) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == padding) {
            end--;
        }
        return text.substring(0, end);
    }
}
