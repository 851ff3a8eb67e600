package dev.tandem.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.HttpSettings;
import dev.tandem.job.Jobs;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;

/** Says whose a bearer token is: a configured one, the one in data-dir, or another daemon's key for one job. */
public final class Callers {
    static final String VIEWER = "viewer";
    static final String OPERATOR = "operator";
    static final String PEER = "peer";

    /** The user behind a token that is nobody's own. */
    static final String CALLER_HEADER = "Tandem-Caller";

    private static final int LONGEST_NAME = 80;

    private final Jobs jobs;
    private final String local;

    public Callers(Jobs jobs, String local) {
        this.jobs = jobs;
        this.local = local;
    }

    Authentication identify(String given, HttpServletRequest request) {
        for (HttpSettings.Token token : jobs.settings().http().tokens()) {
            if (same(token.secret(), given)) {
                return token.role() == HttpSettings.Role.OPERATOR
                        ? user(token.name(), OPERATOR, VIEWER)
                        : user(token.name(), VIEWER);
            }
        }
        if (same(local, given)) {
            return user(("local user " + caller(request)).strip(), OPERATOR, VIEWER);
        } else if (JobOfRequest.job(request)
                .flatMap(jobs.peers()::ownKey)
                .filter(key -> same(key, given))
                .isPresent()) {
            // The other daemon has checked its user's role.
            return user(caller(request), OPERATOR, VIEWER, PEER);
        }
        throw new BadCredentialsException("unknown token");
    }

    static boolean has(Authentication user, String authority) {
        return AuthorityUtils.authorityListToSet(user.getAuthorities()).contains(authority);
    }

    private static String caller(HttpServletRequest request) {
        String name = requireNonNullElse(request.getHeader(CALLER_HEADER), "").replaceAll("[^\\w .@-]", "_");
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    private static Authentication user(String name, String... authorities) {
        return UsernamePasswordAuthenticationToken.authenticated(
                name, null, AuthorityUtils.createAuthorityList(authorities));
    }

    private static boolean same(String secret, String given) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
