package dev.tandem.ddl;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.text.Names;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParserPropertiesTest {
    private static final long SEED = Long.getLong("campaign.seed", 20_270_102);
    private static final int ROUNDS = Integer.getInteger("campaign.rounds", 1) * 200;
    private static final List<String> TYPES = List.of("int", "varchar(20)", "decimal(10, 2)", "date", "char(3)");
    private static final List<String> NAMES =
            List.of("a", "order", "Mixed Case", "x;y", "q\"`]'", "--", "é", "go", "/*");

    private final Random random = new Random(SEED);

    private <T> T any(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    @Test
    void damagedScriptsNeverCrashAndNoStatementVanishes() throws IOException {
        List<Cases> cases = Cases.all();
        List<String> words = cases.stream()
                .flatMap(each -> Stream.of(each.input().split("(?<=\\W)|(?=\\W)")))
                .distinct()
                .toList();
        for (int round = 0; round < ROUNDS; round++) {
            for (Cases each : cases) {
                List<String> pieces = new ArrayList<>(List.of(each.input().split("(?<=\\W)|(?=\\W)")));
                for (int damage = random.nextInt(4); damage >= 0 && !pieces.isEmpty(); damage--) {
                    int place = random.nextInt(pieces.size());
                    switch (random.nextInt(4)) {
                        case 0 -> pieces.remove(place);
                        case 1 -> pieces.set(place, any(words));
                        case 2 -> pieces.add(place, " " + any(words) + " ");
                        default -> pieces.add(place, ";");
                    }
                }
                String script = String.join("", pieces);
                Dialect dialect = round % 4 == 0 ? any(Dialect.ofScripts()) : each.dialect();
                assertThatCode(() -> ParserFuzzTarget.check(script, dialect, any(List.of(DefaultRule.values()))))
                        .as("%s: %s", dialect, script)
                        .doesNotThrowAnyException();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("dev.tandem.model.Dialect#ofScripts")
    void caseCommentsAndQuotingChangeNothing(Dialect dialect) {
        for (int round = 0; round < ROUNDS; round++) {
            String table = any(NAMES);
            List<String> columns = IntStream.rangeClosed(0, random.nextInt(4))
                    .mapToObj(i -> any(NAMES) + i)
                    .toList();
            List<String> tokens = new ArrayList<>(List.of("alter", "table", quoted(table, dialect)));
            for (String column : columns) {
                tokens.addAll(List.of(
                        tokens.size() == 3 ? "" : dialect == Dialect.ORACLE ? "" : ",",
                        "add",
                        quoted(column, dialect),
                        any(TYPES)));
                tokens.addAll(any(List.of(
                        List.of(),
                        List.of("not", "null"),
                        List.of("default", "1", "+", "2"),
                        List.of("default", "';'", "null"))));
            }
            String script = tokens.stream()
                    .map(token ->
                            token.matches("[a-z]+") && random.nextBoolean() ? token.toUpperCase(Locale.ROOT) : token)
                    .map(token -> token + any(List.of(" ", "\n", "\t", " /* ; ' */ ", " -- \"\n", "\u00a0")))
                    .collect(joining());
            List<Statement> statements = StreamSupport.stream(
                            DdlParser.parse(script, dialect, DefaultRule.WHOLE_EXPRESSION)
                                    .spliterator(),
                            false)
                    .toList();
            assertThat(statements).as(script).hasSize(1);
            assertThat(statements.get(0).events())
                    .as(script)
                    .map(DdlEvent::toString)
                    .isEqualTo(columns.stream()
                            .map(column -> "ADD_COLUMN " + table + "." + column)
                            .toList());
        }
    }

    private static String quoted(String name, Dialect dialect) {
        return dialect == Dialect.SQLSERVER ? "[" + name.replace("]", "]]") + "]" : Names.quoted(name, dialect);
    }
}
