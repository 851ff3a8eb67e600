package dev.tandem.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure that its message explains in one line, with the cause and the fix. It never holds a secret. */
public class TandemException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Nature {
        /** May pass without a change to Tandem's own settings, so a job tries again. */
        TEMPORARY,
        /** Needs a person's decision. */
        REFUSED,
        /** Tandem did its work and found that the databases differ. */
        FINDING
    }

    private final Nature nature;
    private final String code;

    public TandemException(Nature nature, String code, String text, @Nullable Throwable cause) {
        super(code + ": " + Lines.single(text), cause);
        this.nature = nature;
        this.code = code;
    }

    public static TandemException refused(String code, String text) {
        return new TandemException(Nature.REFUSED, code, text, null);
    }

    public static TandemException temporary(String code, String text) {
        return new TandemException(Nature.TEMPORARY, code, text, null);
    }

    public Nature nature() {
        return nature;
    }

    public String code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
