package dev.tandem.ddl.parse;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.ddl.text.Token;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The form of one clause: keywords, arguments and optional stretches. */
final class ClausePattern {
    private sealed interface Item {}

    private record Keywords(Set<String> any) implements Item {}

    private record Argument(String form) implements Item {}

    private record OptionalPart(ClausePattern pattern) implements Item {}

    private static final Set<String> ARGUMENTS =
            Words.of("name sqlname names index_name string number literal value expression (...) ... rest");
    private static final Set<String> TYPED_LITERALS = Words.of("DATE TIME TIMESTAMP");
    /** What Oracle's USING INDEX is followed by, if not by the name of an index. */
    private static final Set<String> NO_INDEX_NAMES = Words.of("""
        PCTFREE INITRANS MAXTRANS STORAGE TABLESPACE LOGGING NOLOGGING COMPRESS NOCOMPRESS COMPUTE PARALLEL NOPARALLEL LOCAL GLOBAL
        REVERSE NOSORT ONLINE ENABLE DISABLE VALIDATE NOVALIDATE RELY NORELY ADD MODIFY DROP NOT CONSTRAINT""");

    private static final Set<String> SIGNS = Words.of("+ -");
    /** What a clause without an argument sets. */
    private static final String FLAG = "true";

    private final List<Item> items = new ArrayList<>();

    private ClausePattern(Iterator<String> words) {
        while (words.hasNext()) {
            String word = words.next();
            if (word.equals("]")) {
                return;
            }
            items.add(
                    word.equals("[")
                            ? new OptionalPart(new ClausePattern(words))
                            : ARGUMENTS.contains(word)
                                    ? new Argument(word)
                                    : new Keywords(Words.of(word.replace('|', ' '))));
        }
    }

    static ClausePattern parse(String text) {
        return new ClausePattern(
                List.of(text.replace("[", "[ ").replace("]", " ]").split(" +", -1))
                        .iterator());
    }

    Set<String> firstWords() {
        Set<String> words = new HashSet<>();
        for (Item item : items) {
            if (item instanceof OptionalPart optional) {
                words.addAll(optional.pattern().firstWords());
            } else {
                words.addAll(item instanceof Keywords keywords ? keywords.any() : Set.of("("));
                break;
            }
        }
        return words;
    }

    /** The last argument; null, with the tokens left anywhere, if the clause is not there. */
    @Nullable
    String match(Tokens in) {
        return match(in, FLAG);
    }

    private @Nullable String match(Tokens in, String earlier) {
        String last = earlier;
        for (Item item : items) {
            if (item instanceof Keywords keywords) {
                last = in.acceptAny(keywords.any()) ? last : null;
            } else if (item instanceof Argument argument) {
                last = read(in, argument.form());
            } else if (item instanceof OptionalPart optional) {
                int start = in.place();
                String inner = optional.pattern().match(in, last);
                in.moveTo(inner == null ? start : in.place());
                last = requireNonNullElse(inner, last);
            }
            if (last == null) {
                return null;
            }
        }
        return last;
    }

    private static @Nullable String read(Tokens in, String form) {
        boolean string = in.peek().kind() == Token.Kind.STRING;
        return switch (form) {
            case "(...)" -> in.is("(") ? in.group() : null;
            case "..." -> in.restOfItem();
            case "rest" -> in.rest();
            case "string" -> string ? in.next().value() : null;
            case "expression" -> in.atItemEnd() ? null : ExpressionReader.read(in);
            case "number", "literal", "value" -> value(in, form);
            case "index_name" -> in.peek().isName() && !in.isAny(NO_INDEX_NAMES) ? names(in, form) : null;
            default -> string ? in.next().value() : in.peek().isName() ? names(in, form) : null;
        };
    }

    private static @Nullable String value(Tokens in, String form) {
        int start = in.place();
        in.acceptAny(form.equals("literal") && in.isAny(TYPED_LITERALS) ? TYPED_LITERALS : SIGNS);
        boolean fits = switch (in.peek().kind()) {
            case NUMBER -> true;
            case STRING -> !form.equals("number");
            case WORD, QUOTED_NAME -> form.equals("value");
            default -> false;
        };
        return fits ? in.text(start, moveOn(in)) : null;
    }

    private static int moveOn(Tokens in) {
        in.next();
        return in.place();
    }

    private static String names(Tokens in, String form) {
        int start = in.place();
        String name = String.join(".", in.path());
        while (form.equals("names") && in.is(",") && in.peek(1).isName()) {
            in.next();
            in.path();
        }
        return form.equals("name") ? name : in.textFrom(start);
    }
}
