package dev.tandem.ddl.translate;

import static java.util.stream.Collectors.joining;

import dev.tandem.ddl.translate.Term.Sort;
import dev.tandem.model.Dialect;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions that have a PostgreSQL counterpart. Any other has no translation, because a guess could give other values. */
final class Functions {
    private static final Pattern ARGUMENT = Pattern.compile("\\$([1-9*])");
    /** A line has the names, the number of arguments (* for any, - for no parentheses), the result's sort and the translation. */
    private static final String COMMON = """
            ABS,FLOOR,SIGN,SQRT,EXP,ASCII,CHAR_LENGTH,CHARACTER_LENGTH,OCTET_LENGTH,CEIL,CEILING 1 NUMBER $0($1)
            POWER,MOD 2 NUMBER $0($1, $2)
            ROUND 1 NUMBER round($1)
            ROUND 2 NUMBER round(CAST($1 AS numeric), $2)
            COUNT,SUM,AVG,ROW_NUMBER,RANK,DENSE_RANK * NUMBER $0($*)
            MIN,MAX,LAG,LEAD,FIRST_VALUE,LAST_VALUE,COALESCE,NULLIF * UNKNOWN $0($*)
            LOWER,UPPER,TRIM,LTRIM,RTRIM,REVERSE,SUBSTRING,SUBSTR,LEFT,RIGHT,LPAD,RPAD * TEXT $0($*)
            REPLACE 3 TEXT replace($*)
            CURRENT_TIMESTAMP,LOCALTIMESTAMP,CURRENT_DATE - MOMENT $0
            CURRENT_TIMESTAMP,LOCALTIMESTAMP * MOMENT $0
            CURRENT_TIME - UNKNOWN $0
            CURRENT_USER,SESSION_USER - TEXT $0
            TRUE,FALSE - BOOLEAN $0
            NULL - UNKNOWN $0
            """;

    private static final Map<Dialect, String> OWN = Map.of(
            Dialect.ORACLE, """
            SYSDATE,CURRENT_DATE - MOMENT LOCALTIMESTAMP(0)
            SYSTIMESTAMP - MOMENT CURRENT_TIMESTAMP
            USER - TEXT CURRENT_USER
            NVL 2 UNKNOWN coalesce($*)
            NVL2 3 UNKNOWN CASE WHEN $1 IS NOT NULL THEN $2 ELSE $3 END
            LENGTH 1 NUMBER char_length($1)
            LN 1 NUMBER ln($1)
            INSTR 2 NUMBER strpos($*)
            CONCAT 2 TEXT nullif(concat($*), '')
            TRIM,LTRIM,RTRIM,SUBSTR * TEXT nullif($0($*), '')
            REPLACE 2 TEXT nullif(replace($1, coalesce($2, ''), ''), '')
            REPLACE 3 TEXT nullif(replace($1, coalesce($2, ''), coalesce($3, '')), '')
            INITCAP,CHR 1 TEXT $0($1)
            SYS_GUID 0 UNKNOWN uuid_send(gen_random_uuid())
            EMPTY_CLOB,EMPTY_BLOB 0 UNKNOWN ''
            """,
            Dialect.SQLSERVER, """
            GETDATE,SYSDATETIME 0 MOMENT LOCALTIMESTAMP
            GETUTCDATE,SYSUTCDATETIME 0 MOMENT (CURRENT_TIMESTAMP AT TIME ZONE 'UTC')
            SYSDATETIMEOFFSET 0 MOMENT CURRENT_TIMESTAMP
            USER,SYSTEM_USER - TEXT CURRENT_USER
            SUSER_SNAME,SUSER_NAME,USER_NAME 0 TEXT CURRENT_USER
            ISNULL 2 UNKNOWN coalesce($*)
            IIF 3 UNKNOWN CASE WHEN $1 THEN $2 ELSE $3 END
            LEN 1 NUMBER char_length(rtrim($1))
            CHARINDEX 2 NUMBER strpos($2, $1)
            CONCAT * TEXT concat($*)
            COUNT_BIG * NUMBER count($*)
            AVG 1 NUMBER (sum($1) / nullif(count($1), 0))
            NEWID,NEWSEQUENTIALID 0 UNKNOWN gen_random_uuid()
            YEAR,MONTH,DAY 1 NUMBER CAST(extract($0 FROM $1) AS integer)
            """,
            Dialect.MYSQL, """
            NOW,SYSDATE * MOMENT CURRENT_TIMESTAMP
            CURDATE,CURRENT_DATE 0 MOMENT CURRENT_DATE
            UTC_TIMESTAMP * MOMENT (CURRENT_TIMESTAMP AT TIME ZONE 'UTC')
            IFNULL 2 UNKNOWN coalesce($*)
            IF 3 UNKNOWN CASE WHEN $1 THEN $2 ELSE $3 END
            TRUE - DIGITS 1
            FALSE - DIGITS 0
            LENGTH 1 NUMBER octet_length($1)
            LCASE 1 TEXT lower($1)
            UCASE 1 TEXT upper($1)
            CONCAT_WS * TEXT concat_ws($*)
            MD5 1 TEXT md5($1)
            UUID 0 TEXT CAST(gen_random_uuid() AS text)
            RAND 0 NUMBER random()
            YEAR,MONTH,DAY 1 NUMBER CAST(extract($0 FROM $1) AS integer)
            """,
            Dialect.TERADATA, """
            DATE - MOMENT CURRENT_DATE
            TIME - UNKNOWN LOCALTIME(0)
            USER - TEXT CURRENT_USER
            NVL 2 UNKNOWN coalesce($*)
            ZEROIFNULL 1 NUMBER coalesce($1, 0)
            NULLIFZERO 1 NUMBER nullif($1, 0)
            """);

    private static final Map<Dialect, Functions> LOADED = new ConcurrentHashMap<>();

    private final Dialect dialect;
    private final Map<String, Term> templates = new HashMap<>();

    static Functions of(Dialect dialect) {
        return LOADED.computeIfAbsent(dialect, Functions::new);
    }

    private Functions(Dialect dialect) {
        this.dialect = dialect;
        (COMMON + OWN.getOrDefault(dialect, ""))
                .lines()
                .map(line -> line.split(" ", 4))
                .forEach(fields -> Stream.of(fields[0].split(",", -1))
                        .forEach(name -> templates.put(
                                name + "/" + fields[1],
                                new Term(
                                        fields[3].replace(
                                                "$0", fields[3].equals("$0") ? name : name.toLowerCase(Locale.ROOT)),
                                        Sort.valueOf(fields[2])))));
    }

    /** A value that is written as a bare word. */
    Optional<Term> constant(String keyword) {
        return Optional.ofNullable(templates.get(keyword + "/-"));
    }

    boolean has(String name) {
        return IntStream.range(0, 4).anyMatch(count -> templates.containsKey(name + "/" + count))
                || templates.containsKey(name + "/*");
    }

    Term call(String name, List<Term> given) {
        List<Term> arguments = adapted(name, given);
        if (name.equals("DECODE") && dialect != Dialect.MYSQL && arguments.size() > 2) {
            return decode(arguments);
        } else if (name.equals("CONCAT") && dialect == Dialect.MYSQL) {
            // Unlike PostgreSQL's, it is NULL when any argument is.
            return new Term(arguments.stream().map(Functions::asText).collect(joining(" || ", "(", ")")), Sort.TEXT);
        }
        Term template = templates.getOrDefault(name + "/" + arguments.size(), templates.get(name + "/*"));
        // The other engines count a negative position from the end.
        if (template == null
                || (name.startsWith("SUBSTR")
                        && arguments.size() > 1
                        && arguments.get(1).text().matches("0|-.*"))) {
            throw new Untranslatable("the function " + name);
        }
        String text = ARGUMENT.matcher(template.text())
                .replaceAll(place -> Matcher.quoteReplacement(
                        place.group(1).equals("*")
                                ? arguments.stream().map(Term::text).collect(joining(", "))
                                : arguments
                                        .get(Integer.parseInt(place.group(1)) - 1)
                                        .text()));
        Sort first = arguments.isEmpty()
                        || arguments.get(0).sort() == Sort.DIGITS
                        || !arguments.get(0).isValue()
                ? Sort.UNKNOWN
                : arguments.get(0).sort();
        return new Term(text, template.sort() == Sort.UNKNOWN && !text.startsWith("CASE") ? first : template.sort());
    }

    private List<Term> adapted(String name, List<Term> given) {
        if (given.stream().mapToLong(term -> term.text().length()).sum() > ExpressionTranslator.MOST_GROWTH) {
            throw new Untranslatable("a call of this size");
        } else if (name.equals("IF") && !given.isEmpty() && given.get(0).sort() != Sort.BOOLEAN) {
            return Stream.concat(
                            Stream.of(new Term("(" + given.get(0).text() + ") <> '0'", Sort.BOOLEAN)),
                            given.stream().skip(1))
                    .toList();
        } else if (name.startsWith("CONCAT")) {
            return given.stream().map(Term::printable).toList();
        } else if (dialect == Dialect.MYSQL
                && name.matches("SUM|AVG|MIN|MAX")
                && given.size() == 1
                && given.get(0).sort() == Sort.BOOLEAN) {
            return List.of(new Term("CAST(" + given.get(0).text() + " AS integer)", Sort.NUMBER));
        }
        return name.matches("COALESCE|NULLIF|NVL|ISNULL|IFNULL")
                ? given.stream().map(term -> term.against(given.get(0))).toList()
                : given;
    }

    static String asText(Term term) {
        return term.sort() == Sort.TEXT ? term.text() : "CAST(" + term.text() + " AS text)";
    }

    /** DECODE takes two NULLs for equal. */
    private static Term decode(List<Term> arguments) {
        Term subject = arguments.get(0);
        List<Term> searched = IntStream.iterate(1, i -> i + 1 < arguments.size(), i -> i + 2)
                .mapToObj(arguments::get)
                .toList();
        boolean literals = searched.stream()
                .allMatch(term -> term.sort() == Sort.DIGITS || term.text().startsWith("'"));
        if (!literals && subject.text().length() * (long) searched.size() > ExpressionTranslator.MOST_GROWTH) {
            throw new Untranslatable("a DECODE of this size");
        }
        StringBuilder text = new StringBuilder(literals ? "CASE " + subject.text() : "CASE");
        for (int i = 0; i < searched.size(); i++) {
            text.append(literals ? " WHEN " : " WHEN " + subject.text() + " IS NOT DISTINCT FROM ")
                    .append(searched.get(i).against(subject).text())
                    .append(" THEN ")
                    .append(arguments.get(2 * i + 2).text());
        }
        if (arguments.size() % 2 == 0) {
            text.append(" ELSE ").append(arguments.get(arguments.size() - 1).text());
        }
        return new Term(text + " END", arguments.get(2).sort() == Sort.TEXT ? Sort.TEXT : Sort.UNKNOWN);
    }
}
