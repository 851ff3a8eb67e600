package dev.tandem.ddl.translate;

import dev.tandem.model.LogicalType;
import java.util.List;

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

    static Term join(List<Term> terms) {
        if (terms.size() == 1) {
            return terms.get(0);
        }
        StringBuilder text = new StringBuilder();
        terms.forEach(
                term -> text.append(text.isEmpty() || term.is(",") ? "" : " ").append(term.text));
        return new Term(text.toString(), Sort.UNKNOWN);
    }
}
