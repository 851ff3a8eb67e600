package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.jdbc.Link;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.UUID;

/**
 * The words by which a job knows its own statements in the log. An application that could write one would keep its DDL from
 * being forwarded, so they come from a secret in the database tandem.
 */
record DdlTags(String echo, String script) {
    private static final String SECRET = "SELECT value FROM tandem.secret";
    private static final int BYTES = 16;

    /** The first job on a server makes the secret. Not every server has a function for one. */
    static DdlTags read(Link link, String job) {
        if (link.texts(SECRET).isEmpty()) {
            link.jdbc()
                    .update(
                            "INSERT IGNORE INTO tandem.secret VALUES (1, ?)",
                            UUID.randomUUID().toString());
        }
        String secret = link.one(String.class, SECRET);
        return new DdlTags(tag("tandem_echo_", job, secret), tag("tandem_script_", job, secret));
    }

    private static String tag(String prefix, String job, String secret) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest((prefix + job + secret).getBytes(UTF_8));
            return prefix + HexFormat.of().formatHex(hash, 0, BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-256", e);
        }
    }
}
