package dev.tandem.schema.compare;

import static java.util.stream.Collectors.joining;

import dev.tandem.model.TandemException;
import org.jspecify.annotations.Nullable;

/** A job does not start, because its tables' definitions differ. */
public final class DdlMismatch extends TandemException {
    public static final String CODE = "DDL_MISMATCH";

    private static final long serialVersionUID = 1L;

    private final transient DdlReport report;

    public DdlMismatch(DdlReport report) {
        super(
                Nature.FINDING,
                CODE,
                report.differences().stream().map(report::describe).collect(joining("; "))
                        + "; make the tables alike and start the job again, or set compare-ddl: false",
                null);
        this.report = report;
    }

    public static @Nullable DdlReport reportOf(@Nullable Throwable failure) {
        return failure instanceof DdlMismatch mismatch ? mismatch.report : null;
    }
}
