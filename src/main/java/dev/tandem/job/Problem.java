package dev.tandem.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tandem.model.TandemException;
import dev.tandem.schema.compare.DdlMismatch;
import dev.tandem.schema.compare.DdlReport;
import org.jspecify.annotations.Nullable;

/** A failure as the API and {@code --json} give it. {@code ddl} lists the differences behind a DDL mismatch. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Problem(
        String code,
        String message,
        TandemException.Nature nature,
        @Nullable DdlReport ddl) {
    public static Problem of(TandemException failure) {
        return new Problem(
                failure.code(),
                failure.getMessage().substring(failure.code().length() + ": ".length()),
                failure.nature(),
                DdlMismatch.reportOf(failure));
    }

    public TandemException toException() {
        return ddl != null ? new DdlMismatch(ddl) : new TandemException(nature, code, message, null);
    }
}
