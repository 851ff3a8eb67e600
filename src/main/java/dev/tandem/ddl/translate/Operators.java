package dev.tandem.ddl.translate;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.text.Words;
import dev.tandem.ddl.translate.Term.Sort;
import dev.tandem.model.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Rewrites the operators that mean something else in PostgreSQL. */
final class Operators {
    private static final Set<String> ARITHMETIC = Words.of("+ - * / % ||");
    private static final Set<String> COMPARISONS = Words.of("= <> < > <= >=");

    private final Dialect dialect;
    private final boolean immutable;

    /** An index or a generated column may only use {@code immutable} functions. */
    Operators(Dialect dialect, boolean immutable) {
        this.dialect = dialect;
        this.immutable = immutable;
    }

    /** Makes one term of each run of values and arithmetic operators. */
    List<Term> rewrite(List<Term> terms) {
        List<Term> result = new ArrayList<>();
        for (int start = 0, end; start < terms.size(); start = end) {
            end = start + 1;
            while (terms.get(start).isValue()
                    && end + 1 < terms.size()
                    && !terms.get(end).isValue()
                    && ARITHMETIC.contains(terms.get(end).text())
                    && terms.get(end + 1).isValue()) {
                end += 2;
            }
            result.add(end == start + 1 ? terms.get(start) : chain(new ArrayList<>(terms.subList(start, end))));
        }
        for (int i = 1; i + 1 < result.size(); i++) {
            if (!result.get(i).isValue() && COMPARISONS.contains(result.get(i).text())) {
                result.set(i + 1, result.get(i + 1).against(result.get(i - 1)));
                result.set(i - 1, result.get(i - 1).against(result.get(i + 1)));
            }
        }
        return result;
    }

    private Term chain(List<Term> terms) {
        if (terms.stream().anyMatch(term -> term.is("||"))) {
            terms.forEach(Term::printable);
            return dialect == Dialect.ORACLE
                    ? concatenation(terms)
                    : new Term(Term.join(terms).text(), Sort.TEXT);
        } else if (dialect == Dialect.SQLSERVER && has(terms, Sort.TEXT)) {
            if (has(terms, Sort.NUMBER)
                    || has(terms, Sort.DIGITS)
                    || !terms.stream().allMatch(term -> term.isValue() || term.is("+"))) {
                throw new Untranslatable("arithmetic on text");
            }
            return new Term(terms.stream().filter(Term::isValue).map(Term::text).collect(joining(" || ")), Sort.TEXT);
        } else if (has(terms, Sort.MOMENT)) {
            return days(terms);
        }
        // Whole numbers divide without a remainder being dropped.
        for (int i = 1; i < terms.size() && (dialect == Dialect.ORACLE || dialect == Dialect.MYSQL); i += 2) {
            if (terms.get(i).is("/")) {
                terms.set(i + 1, new Term("CAST(" + terms.get(i + 1).text() + " AS numeric)", Sort.NUMBER));
            }
        }
        return new Term(Term.join(terms).text(), has(terms, Sort.UNKNOWN) ? Sort.UNKNOWN : Sort.NUMBER);
    }

    private static boolean has(List<Term> terms, Sort sort) {
        return terms.stream().anyMatch(term -> term.sort() == sort);
    }

    /** A number that is added to a time counts days. */
    private Term days(List<Term> terms) {
        List<Term> amount = terms.subList(2, terms.size());
        boolean simple = terms.get(0).sort() == Sort.MOMENT
                && (terms.get(1).is("+") || terms.get(1).is("-"));
        if (simple && amount.size() == 1 && amount.get(0).text().startsWith("INTERVAL ")) {
            return new Term(Term.join(terms).text(), Sort.MOMENT);
        } else if (!simple
                || dialect == Dialect.MYSQL
                || !amount.stream()
                        .allMatch(term -> term.sort() == Sort.DIGITS
                                || term.sort() == Sort.NUMBER
                                || term.is("*")
                                || term.is("/"))) {
            throw new Untranslatable("this arithmetic on dates");
        }
        return new Term(
                terms.get(0).text() + " " + terms.get(1).text() + " "
                        + chain(new ArrayList<>(amount)).text() + " * INTERVAL '1 day'",
                Sort.MOMENT);
    }

    /** Oracle joins NULL as the empty string, and gives NULL for an empty result. */
    private Term concatenation(List<Term> terms) {
        List<Term> pieces = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= terms.size(); i++) {
            if (i == terms.size() || terms.get(i).is("||")) {
                pieces.add(i == start + 1 ? terms.get(start) : chain(new ArrayList<>(terms.subList(start, i))));
                start = i + 1;
            }
        }
        String joined = immutable
                ? pieces.stream()
                        .map(piece -> "coalesce(" + Functions.asText(piece) + ", '')")
                        .collect(joining(" || ", "(", ")"))
                : pieces.stream().map(Term::text).collect(joining(", ", "concat(", ")"));
        return new Term(
                pieces.stream().anyMatch(piece -> piece.text().startsWith("'")) ? joined : "nullif(" + joined + ", '')",
                Sort.TEXT);
    }
}
