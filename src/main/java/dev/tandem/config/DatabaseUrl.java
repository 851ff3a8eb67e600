package dev.tandem.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tandem.model.TandemException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database's URL as the drivers take it, and the login that stood in the one that was typed. */
public record DatabaseUrl(
        String jdbc, @Nullable String user, @Nullable String password) {
    private static final Pattern CLIENT_FORM = Pattern.compile(
            "(?is)(postgres|postgresql|mysql|mariadb)://(?:([^:/@]*)(?::([^?]*))?@)?([^?]*)(?:\\?(.*))?");

    /** The servers' own clients spell these otherwise, and the drivers pass over what they do not know. */
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "connect_timeout", "connectTimeout",
            "ssl-mode", "sslMode",
            "ssl-ca", "serverSslCert");

    /** {@code refusal} makes an error of the end of a sentence, which quotes no secret. */
    public static DatabaseUrl of(String typed, Function<String, TandemException> refusal) {
        Matcher parts = CLIENT_FORM.matcher(typed.strip());
        if (!parts.matches()) {
            return new DatabaseUrl(typed.strip(), null, null);
        }
        if ((parts.group(4) + parts.group(5)).contains("@")) {
            // Whichever way it were read, a part of a password could end up as the host's name, and so in an error.
            throw refusal.apply(
                    "has an @ where none can be; percent-encode each ? and @ in the user, the password and the parameters");
        }
        String engine = parts.group(1).toLowerCase(Locale.ROOT).replaceFirst("^postgres$", "postgresql");
        String query = parts.group(5) == null
                ? ""
                : Stream.of(parts.group(5).split("&", -1))
                        .map(parameter -> forDriver(parameter, engine.equals("postgresql"), refusal))
                        .collect(joining("&", "?", ""));
        // MySQL's client verifies the server once it is given an authority, and the driver does not.
        boolean verifies = query.contains("serverSslCert=") && !query.contains("sslMode=");
        return new DatabaseUrl(
                "jdbc:" + engine + "://" + parts.group(4) + query + (verifies ? "&sslMode=verify-ca" : ""),
                decoded(parts.group(2), refusal),
                decoded(parts.group(3), refusal));
    }

    private static String forDriver(String parameter, boolean postgres, Function<String, TandemException> refusal) {
        String name = parameter.split("=", -1)[0];
        String known = DRIVER_NAMES.get(name);
        if (known != null && postgres == name.contains("_")) {
            return known + parameter.substring(name.length());
        } else if (name.matches(".*[-_].*|host|hostaddr|port|dbname|socket")) {
            throw refusal.apply(
                    "has a parameter that the JDBC driver would pass over; write it as a jdbc: URL, with the driver's own parameters");
        }
        return parameter;
    }

    private static @Nullable String decoded(@Nullable String text, Function<String, TandemException> refusal) {
        try {
            return text == null || text.isEmpty() ? null : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw refusal.apply("has a lone % in its user or password; write it as %25");
        }
    }

    @Override
    public String toString() {
        return "a database URL";
    }
}
