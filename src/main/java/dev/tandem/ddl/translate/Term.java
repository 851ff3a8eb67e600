package dev.tandem.ddl.translate;

import dev.tandem.ddl.text.Words;
import dev.tandem.model.LogicalType;
import java.util.List;
import java.util.Set;

/** A translated piece of an expression. */
record Term(String text, Sort sort) {

    /** As much as is known of a term's type, or that it is no value at all. */
    enum Sort {
        TEXT,
        /** A whole number written out. */
        DIGITS,
        NUMBER,
        BOOLEAN,
        MOMENT,
        UNKNOWN,
        /** A keyword, an operator or a comma. */
        SYNTAX;

        static Sort of(LogicalType.Family family) {
            return family.isText()
                    ? TEXT
                    : family.isNumber()
                            ? NUMBER
                            : family.isMoment() ? MOMENT : family == LogicalType.Family.BOOLEAN ? BOOLEAN : UNKNOWN;
        }
    }

    private static final Set<String> LOGIC = Words.of("= <> < > <= >= AND OR NOT IS IN LIKE BETWEEN EXISTS");

    static Term syntax(String text) {
        return new Term(text, Sort.SYNTAX);
    }

    boolean isValue() {
        return sort != Sort.SYNTAX;
    }

    boolean is(String syntax) {
        return sort == Sort.SYNTAX && text.equals(syntax);
    }

    /** The other engines compare a number with text or a bit. PostgreSQL does once the number is in quotes. */
    Term against(Term other) {
        return sort == Sort.DIGITS && (other.sort == Sort.TEXT || other.sort == Sort.BOOLEAN)
                ? new Term("'" + text + "'", other.sort)
                : this;
    }

    /** Each engine prints truth values and times in its own way, and some by the session's settings. */
    Term printable() {
        if (sort == Sort.BOOLEAN || sort == Sort.MOMENT) {
            throw new Untranslatable((sort == Sort.BOOLEAN ? "a truth value" : "a time") + " that is made into text");
        }
        return this;
    }

    static Term join(List<Term> terms) {
        if (terms.size() == 1) {
            return terms.get(0);
        }
        StringBuilder text = new StringBuilder();
        terms.forEach(
                term -> text.append(text.isEmpty() || term.is(",") ? "" : " ").append(term.text));
        boolean condition = terms.stream().anyMatch(term -> !term.isValue() && LOGIC.contains(term.text))
                && !terms.get(0).is("SELECT");
        return new Term(text.toString(), condition ? Sort.BOOLEAN : Sort.UNKNOWN);
    }
}
