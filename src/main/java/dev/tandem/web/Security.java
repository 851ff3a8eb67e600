package dev.tandem.web;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.TandemException;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.security.authentication.AuthenticationManagerResolver;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authorization.AuthorityAuthorizationManager;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.access.ExceptionTranslationFilter;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.access.intercept.RequestMatcherDelegatingAuthorizationManager;
import org.springframework.security.web.authentication.AuthenticationEntryPointFailureHandler;
import org.springframework.security.web.authentication.AuthenticationFilter;
import org.springframework.security.web.header.HeaderWriterFilter;
import org.springframework.security.web.header.writers.CacheControlHeadersWriter;
import org.springframework.security.web.header.writers.ContentSecurityPolicyHeaderWriter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter;
import org.springframework.security.web.header.writers.XContentTypeOptionsHeaderWriter;
import org.springframework.security.web.savedrequest.NullRequestCache;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.AnyRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Who may call what. There are no cookies and no sessions, so another site's page has nothing to ride on. */
public final class Security {
    /** The console's own files hold no data, and have to load before anybody can type a token. */
    private static final RequestMatcher OPEN = any(
            HttpMethod.GET,
            "/actuator/health",
            "/actuator/health/readiness",
            "/actuator/health/liveness",
            "/actuator/prometheus",
            "/",
            "/index.html",
            "/console/**");

    private static final RequestMatcher READING = new OrRequestMatcher(
            any(HttpMethod.GET, "/**"),
            any(HttpMethod.POST, "/api/v1/jobs/*/wait", "/api/v1/ddl/split", "/api/v1/ddl/translate"));

    private static final String CONTENT_POLICY =
            "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private static final String BEARER = "Bearer ";

    private Security() {}

    /** {@code last} only sees requests that are allowed. */
    public static Filter filter(Callers callers, Filter last) {
        Filter headers = new HeaderWriterFilter(List.of(
                new ContentSecurityPolicyHeaderWriter(CONTENT_POLICY),
                new XContentTypeOptionsHeaderWriter(),
                new ReferrerPolicyHeaderWriter(),
                new CacheControlHeadersWriter()));
        AuthenticationEntryPoint challenge = (request, response, failure) -> {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            Problems.send(
                    response,
                    TandemException.refused(
                            "UNAUTHORIZED",
                            "the token is missing or wrong; send one from http.tokens, or api-token in data-dir, as 'Authorization: Bearer ...'"));
        };
        ExceptionTranslationFilter refusals = new ExceptionTranslationFilter(challenge, new NullRequestCache());
        refusals.setAccessDeniedHandler((request, response, failure) -> Problems.send(
                response, TandemException.refused("FORBIDDEN", "this token may only look; use an operator's")));
        Filter roles = new AuthorizationFilter(RequestMatcherDelegatingAuthorizationManager.builder()
                .add(READING, AuthorityAuthorizationManager.hasAuthority(Callers.VIEWER))
                .add(AnyRequestMatcher.INSTANCE, AuthorityAuthorizationManager.hasAuthority(Callers.OPERATOR))
                .build());
        return new FilterChainProxy(List.of(
                new DefaultSecurityFilterChain(OPEN, headers),
                new DefaultSecurityFilterChain(
                        AnyRequestMatcher.INSTANCE, headers, bearer(callers, challenge), refusals, roles, last)));
    }

    private static Filter bearer(Callers callers, AuthenticationEntryPoint challenge) {
        AuthenticationManagerResolver<HttpServletRequest> resolver =
                request -> given -> callers.identify(String.valueOf(given.getCredentials()), request);
        AuthenticationFilter filter = new AuthenticationFilter(resolver, Security::token);
        filter.setSuccessHandler((request, response, user) -> {});
        filter.setFailureHandler(new AuthenticationEntryPointFailureHandler(challenge));
        return filter;
    }

    private static @Nullable Authentication token(HttpServletRequest request) {
        String header = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "");
        return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? UsernamePasswordAuthenticationToken.unauthenticated(
                        null, header.substring(BEARER.length()).strip())
                : null;
    }

    private static RequestMatcher any(HttpMethod method, String... patterns) {
        return new OrRequestMatcher(Stream.of(patterns)
                .<RequestMatcher>map(
                        pattern -> PathPatternRequestMatcher.withDefaults().matcher(method, pattern))
                .toList());
    }
}
