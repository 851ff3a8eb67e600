package dev.tandem.ddl.text;

import java.util.Set;

/** Sets of keywords. */
public final class Words {
    private Words() {}

    public static Set<String> of(String separatedByBlanks) {
        return Set.of(separatedByBlanks.strip().split("\\s+", -1));
    }
}
