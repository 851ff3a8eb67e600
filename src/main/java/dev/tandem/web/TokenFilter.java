package dev.tandem.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.job.Problem;
import dev.tandem.model.TandemException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.filter.OncePerRequestFilter;
import tools.jackson.databind.json.JsonMapper;

/** Asks for the token on everything but health and metrics. */
public final class TokenFilter extends OncePerRequestFilter {
    private static final Set<String> OPEN = Set.of(
            "/actuator/health", "/actuator/health/readiness", "/actuator/health/liveness", "/actuator/prometheus");

    private final byte[] expected;

    public TokenFilter(String token) {
        this.expected = ("Bearer " + token).getBytes(UTF_8);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        byte[] given = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "")
                .getBytes(UTF_8);
        if (OPEN.contains(request.getRequestURI()) || MessageDigest.isEqual(expected, given)) {
            chain.doFilter(request, response);
            return;
        }
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        JsonMapper.shared()
                .writeValue(
                        response.getOutputStream(),
                        new Problem(
                                "UNAUTHORIZED",
                                "the token is missing or wrong; send the contents of api-token in data-dir as 'Authorization: Bearer ...'",
                                TandemException.Nature.REFUSED,
                                null));
    }
}
