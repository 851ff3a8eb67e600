package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.translate.Translator;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.pipeline.ScriptPlan;
import dev.tandem.spi.Connector;
import dev.tandem.support.Corpus;
import dev.tandem.support.DebeziumGrammar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/** Times the parser on real statements, and on single statements of growing size. {@code scripts/benchmark-parser} runs it. */
public final class ParserBenchmark {
    private static final Duration WARM_UP = Duration.ofSeconds(4);
    private static final Duration MEASURED = Duration.ofSeconds(3);

    private ParserBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(
                "| Dialect | Statements | Tandem, a second | Debezium's grammar, a second |\n|---|---|---|---|");
        for (Dialect dialect : Dialect.ofScripts()) {
            List<String> statements = statements(dialect);
            String script = String.join(dialect == Dialect.SQLSERVER ? "\nGO\n" : ";\n", statements);
            boolean hasPeer = dialect == Dialect.MYSQL || dialect == Dialect.ORACLE;
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %d | %,.0f | %s |%n",
                    dialect.label(),
                    statements.size(),
                    statements.size() * perSecond(() -> events(script, dialect)),
                    hasPeer
                            ? String.format(
                                    Locale.ROOT,
                                    "%,.0f",
                                    statements.size()
                                            * perSecond(() ->
                                                    statements.forEach(sql -> DebeziumGrammar.read(sql, dialect))))
                            : "none");
        }
        System.out.println("\n| One statement, split and translated | 40 KB | 400 KB | 3.9 MB |\n|---|---|---|---|");
        growth("Columns", "create table t (a int%s)", i -> ", c" + i + " int default 1");
        growth("Unnamed checks", "create table t (a int%s)", i -> ", check (a > " + i + ")");
        growth("Actions", "alter table t add a int%s", i -> " add c" + i + " int");
        growth("A view's expression", "create view v as select 1%s from t", i -> " + (c" + i + " * 2)");
    }

    /** The corpus's statements in this dialect, or else those of the parser's tests. */
    private static List<String> statements(Dialect dialect) throws IOException {
        List<String> scripts = new ArrayList<>();
        for (String folder : Corpus.isThere() ? Corpus.folders() : List.<String>of()) {
            scripts.addAll(Corpus.dialectOf(folder) == dialect ? Corpus.scripts(folder) : List.of());
        }
        if (scripts.isEmpty()) {
            Pattern.compile("(?s)--dialect " + dialect.label() + "[^\n]*\n(.*?)\n----")
                    .matcher(Files.readString(Path.of("src/test/resources/ddl/split.txt")))
                    .results()
                    .forEach(found -> scripts.add(found.group(1)));
        }
        return scripts.stream()
                .flatMap(script -> StreamSupport.stream(
                        DdlParser.parse(script, dialect, DefaultRule.WHOLE_EXPRESSION)
                                .spliterator(),
                        false))
                .filter(statement -> !statement.events().isEmpty())
                .map(Statement::sql)
                .distinct()
                .toList();
    }

    private static void events(String script, Dialect dialect) {
        for (Statement statement : DdlParser.parse(script, dialect, DefaultRule.WHOLE_EXPRESSION)) {
            if (statement.events().isEmpty()) {
                throw new AssertionError(statement);
            }
        }
    }

    private static double perSecond(Runnable work) {
        double rate = 0;
        for (Duration time : List.of(WARM_UP, MEASURED)) {
            long start = System.nanoTime();
            long rounds = 0;
            for (; System.nanoTime() - start < time.toNanos(); rounds++) {
                work.run();
            }
            rate = rounds * 1e9 / (System.nanoTime() - start);
        }
        return rate;
    }

    private static void growth(String title, String form, IntFunction<String> piece) {
        System.out.print("| " + title);
        for (int size : List.of(40_000, 400_000, 3_900_000)) {
            StringBuilder pieces = new StringBuilder();
            for (int i = 0; pieces.length() < size; i++) {
                pieces.append(piece.apply(i));
            }
            String script = form.formatted(pieces);
            long best = Long.MAX_VALUE;
            for (int round = 0; round < 5; round++) {
                long start = System.nanoTime();
                ScriptPlan plan = new ScriptPlan(
                        Dialect.ORACLE,
                        new Translator(Dialect.ORACLE, Dialect.POSTGRESQL),
                        Connector.of(Dialect.POSTGRESQL));
                assertThat(plan.steps(DdlParser.parse(script, Dialect.ORACLE, DefaultRule.WHOLE_EXPRESSION)
                                        .iterator()
                                        .next())
                                .get(0)
                                .sql())
                        .isNotEmpty();
                best = Math.min(best, System.nanoTime() - start);
            }
            System.out.printf(Locale.ROOT, " | %.0f ms", best / 1e6);
        }
        System.out.println(" |");
    }
}
