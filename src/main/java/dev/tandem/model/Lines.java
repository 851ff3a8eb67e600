package dev.tandem.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps other people's text from starting a line of its own, or steering a terminal. */
public final class Lines {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Lines() {}

    public static String single(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(escaped(found.group().charAt(0))));
    }

    private static String escaped(char control) {
        return control == '\n' ? "\\n" : "\\u%04x".formatted((int) control);
    }
}
