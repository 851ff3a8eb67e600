package dev.tandem.ddl.translate;

import static java.util.Objects.requireNonNull;

/** Something that the other dialect cannot say, or that we cannot say in it. */
public final class Untranslatable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Untranslatable(String what) {
        super(what + " has no translation", null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
