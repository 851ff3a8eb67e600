package dev.tandem.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.model.Bytes;
import dev.tandem.model.Likeness;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes canonical values as bytes that sort as the values do: NULL first, numbers by their size, and all else by its text. */
final class SortKey {
    private static final int NULL = 0;
    private static final int LEAST = 1;
    private static final int NEGATIVE = 2;
    private static final int POSITIVE = 3;
    private static final int TEXT = 4;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final Bytes out = new Bytes(64);

    void add(Likeness likeness, @Nullable String canonical) {
        if (canonical == null) {
            out.add(NULL);
            return;
        }
        byte[] text = canonical.getBytes(UTF_8);
        if (likeness.isNumeric() && canonical.equals("-Infinity")) {
            out.add(LEAST);
        } else if (likeness.isNumeric() && NUMBER.matcher(canonical).matches()) {
            int point = canonical.indexOf('.');
            addNumber(text, 0, point < 0 ? text.length : point, text.length);
        } else {
            addText(text, 0, text.length);
        }
    }

    /** A number with more digits before its point is the larger one, and a negative one has all its bits turned. */
    void addNumber(byte[] text, int from, int point, int to) {
        boolean negative = text[from] == '-';
        int turn = negative ? -1 : 0;
        out.add(negative ? NEGATIVE : POSITIVE);
        out.addInt((point - from) ^ turn);
        for (int at = from; at < to; at++) {
            out.add(text[at] ^ turn);
        }
        out.add(turn);
    }

    /** Each byte is raised by one, which no byte of UTF-8 is too large for, so that 0 can end the text. */
    void addText(byte[] text, int from, int to) {
        out.add(TEXT);
        for (int at = from; at < to; at++) {
            out.add(text[at] + 1);
        }
        out.add(0);
    }

    /** Also begins the next key. */
    byte[] take() {
        byte[] key = Arrays.copyOf(out.array(), out.size());
        out.clear();
        return key;
    }
}
