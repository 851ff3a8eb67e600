package dev.tandem.ddl.translate;

import static java.util.Objects.requireNonNull;

/** Something that the other dialect cannot say, or that we cannot say in it. */
final class Untranslatable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Untranslatable(String what) {
        super(what + " has no translation", null, false, false);
    }

    String reason() {
        return requireNonNull(getMessage());
    }
}
