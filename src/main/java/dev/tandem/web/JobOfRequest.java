package dev.tandem.web;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.web.util.UriComponentsBuilder;

/** Which job a request is about. */
final class JobOfRequest {
    private static final Pattern IN_PATH =
            Pattern.compile("/api/v1/(?:jobs/([\\w-]+)(?:/.*)?|comparisons/([\\w-]+)\\..*)");
    private static final Pattern DEFINES = Pattern.compile("/api/v1/jobs/(?:create|move|edit)");

    private JobOfRequest() {}

    static Optional<String> job(HttpServletRequest request) {
        String path = request.getServletPath();
        if (request.getMethod().equals("POST") && DEFINES.matcher(path).matches()) {
            return parameter(request, "name");
        } else if (path.equals("/api/v1/teardown")) {
            return parameter(request, "job");
        }
        Matcher parts = IN_PATH.matcher(path);
        return parts.matches() ? Optional.of(requireNonNullElse(parts.group(1), parts.group(2))) : Optional.empty();
    }

    /** From the query alone: asking the request would use up a form's body. */
    private static Optional<String> parameter(HttpServletRequest request, String name) {
        return Optional.ofNullable(UriComponentsBuilder.newInstance()
                .query(request.getQueryString())
                .build()
                .getQueryParams()
                .getFirst(name));
    }
}
