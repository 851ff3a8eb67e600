package dev.tandem.ddl.text;

import static java.util.Objects.requireNonNull;

/** Text that cannot be read. It has no stack trace, because a script may hold thousands. */
public final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int offset;

    public SyntaxException(int offset, String reason) {
        super(reason, null, false, false);
        this.offset = offset;
    }

    public int offset() {
        return offset;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
