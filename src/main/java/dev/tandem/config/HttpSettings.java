package dev.tandem.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the daemon listens, and who may call it.
 *
 * @param advertised where other daemons reach this one, if that is not where it listens
 */
public record HttpSettings(
        String address, int port, @Nullable URI advertised, List<Token> tokens) {
    private static final Pattern SECRET = Pattern.compile("[!-~]{16,512}");

    public enum Role {
        VIEWER,
        OPERATOR
    }

    public record Token(String name, Role role, String secret) {
        @Override
        public String toString() {
            return name;
        }
    }

    static HttpSettings read(Section http) {
        http.allowing("address", "port", "advertise", "tokens");
        Map<String, Token> tokens = SettingsFile.named(http.section("tokens"), HttpSettings::token);
        if (tokens.values().stream().map(Token::secret).distinct().count() < tokens.size()) {
            throw http.error("tokens", "has one token under two names; give each its own");
        }
        return new HttpSettings(
                http.text("address").orElse("127.0.0.1"),
                http.number("port", 8080, 0, 65535),
                http.text("advertise")
                        .map(text -> url(text)
                                .orElseThrow(
                                        () -> http.error("advertise", "must be a URL such as http://10.0.0.7:8080")))
                        .orElse(null),
                List.copyOf(tokens.values()));
    }

    private static Token token(String name, Section entry) {
        entry.allowing("role", "token");
        String secret = entry.required("token").strip();
        if (!SECRET.matcher(secret).matches()) {
            throw entry.error(
                    "token", "must be 16 to 512 ASCII characters without spaces; 'openssl rand -hex 32' makes one");
        }
        return new Token(name, entry.constant("role", Role.values()).orElse(Role.VIEWER), secret);
    }

    /** A daemon's URL, without a slash at its end. Empty if it is none, or has a password or a query in it. */
    public static Optional<URI> url(String text) {
        try {
            return Optional.of(new URI(text.strip().replaceFirst("/+$", "")))
                    .filter(url -> String.valueOf(url.getScheme()).matches("(?i)https?")
                            && url.getHost() != null
                            && url.getUserInfo() == null
                            && url.getQuery() == null
                            && url.getFragment() == null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
