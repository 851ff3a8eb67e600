package dev.tandem.web;

import dev.tandem.job.Problem;
import dev.tandem.model.TandemException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.MissingServletRequestParameterException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.NoHandlerFoundException;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import tools.jackson.databind.json.JsonMapper;

/** Turns failures into the API's error replies. */
@RestControllerAdvice
public final class Problems {
    @ExceptionHandler
    public ResponseEntity<Problem> failure(TandemException failure) {
        return ResponseEntity.status(statusOf(failure)).body(Problem.of(failure));
    }

    private static HttpStatus statusOf(TandemException failure) {
        if (failure.code().startsWith("UNKNOWN_")) {
            return HttpStatus.NOT_FOUND;
        } else if (failure.code().startsWith("BAD_")) {
            return HttpStatus.BAD_REQUEST;
        }
        return switch (failure.code()) {
            case "UNAUTHORIZED" -> HttpStatus.UNAUTHORIZED;
            case "FORBIDDEN" -> HttpStatus.FORBIDDEN;
            default ->
                failure.nature() == TandemException.Nature.TEMPORARY
                        ? HttpStatus.SERVICE_UNAVAILABLE
                        : HttpStatus.CONFLICT;
        };
    }

    /** For a filter, which no advice reaches. */
    static void send(HttpServletResponse response, TandemException failure) throws IOException {
        response.setStatus(statusOf(failure).value());
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        JsonMapper.shared().writeValue(response.getOutputStream(), Problem.of(failure));
    }

    @ExceptionHandler({
        NoHandlerFoundException.class,
        NoResourceFoundException.class,
        HttpRequestMethodNotSupportedException.class
    })
    public ResponseEntity<Problem> unknown() {
        return failure(TandemException.refused(
                "UNKNOWN_REQUEST", "there is no such request; GET /api/v1/openapi.json lists them"));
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
