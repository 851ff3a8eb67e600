package dev.tandem.ddl.text;

import dev.tandem.model.Dialect;
import dev.tandem.model.TandemException;

/** Users' SQL that Tandem puts inside a statement of its own. */
public final class Fragments {
    private Fragments() {}

    /**
     * The text in parentheses and without comments, so that nothing in it reaches the statement around it. Empty text stays empty.
     *
     * @param subject how an error begins, such as "orders has a where"
     * @param kind what it has to be, such as "condition"
     */
    public static String enclosed(String text, Dialect dialect, String subject, String kind) {
        try {
            Tokens in = Tokens.of(text, dialect);
            String inner = in.rest();
            boolean whole = in.atEnd();
            for (in.moveTo(0); !in.atEnd(); ) {
                whole &= in.next().kind() != Token.Kind.TERMINATOR;
            }
            if (whole && inner.isEmpty() == text.isEmpty()) {
                return inner.isEmpty() ? "" : "(" + inner + ")";
            }
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    subject + " that is not one " + kind + "; remove any semicolon and unpaired parenthesis");
        } catch (SyntaxException e) {
            throw TandemException.refused("BAD_CONFIGURATION", subject + " that cannot be read: " + e.reason());
        }
    }
}
