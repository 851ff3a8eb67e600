package dev.tandem.job;

import dev.tandem.model.TandemException;

/** A failure as the API and {@code --json} give it. */
public record Problem(String code, String message, TandemException.Nature nature) {
    public static Problem of(TandemException failure) {
        return new Problem(
                failure.code(),
                failure.getMessage().substring(failure.code().length() + ": ".length()),
                failure.nature());
    }

    public TandemException toException() {
        return new TandemException(nature, code, message, null);
    }
}
