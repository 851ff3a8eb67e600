package dev.tandem.web;

import dev.tandem.job.Problem;
import dev.tandem.model.TandemException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.bind.MissingServletRequestParameterException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;

/** Turns failures into the API's error replies. */
@RestControllerAdvice
public final class Problems {
    @ExceptionHandler
    public ResponseEntity<Problem> failure(TandemException failure) {
        HttpStatus status = failure.code().startsWith("UNKNOWN_")
                ? HttpStatus.NOT_FOUND
                : failure.code().startsWith("BAD_")
                        ? HttpStatus.BAD_REQUEST
                        : failure.nature() == TandemException.Nature.TEMPORARY
                                ? HttpStatus.SERVICE_UNAVAILABLE
                                : HttpStatus.CONFLICT;
        return ResponseEntity.status(status).body(Problem.of(failure));
    }

    @ExceptionHandler({
        MethodArgumentTypeMismatchException.class,
        MissingServletRequestParameterException.class,
        HttpMediaTypeNotSupportedException.class
    })
    public ResponseEntity<Problem> malformed(Exception mistake) {
        return failure(TandemException.refused(
                "BAD_REQUEST",
                mistake instanceof MethodArgumentTypeMismatchException parameter
                        ? parameter.getName() + " has a value of the wrong type"
                        : mistake instanceof MissingServletRequestParameterException missing
                                ? missing.getParameterName() + " is missing; add it"
                                : "send the file with Content-Type: text/plain"));
    }
}
