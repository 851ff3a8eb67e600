package dev.tandem.spi;

import dev.tandem.model.TandemException;

/** The target's table is missing, or would lose something of the source's rows. */
public final class MisfitException extends TandemException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    public MisfitException(String reason) {
        super(Nature.REFUSED, "ROWS_DO_NOT_FIT", reason, null);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
