package dev.tandem.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.text.ScriptText;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.support.Corpus;
import dev.tandem.support.DebeziumGrammar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledIf(Corpus.IS_THERE)
class CorpusParsingTest {
    /** A count that owes nothing to the parser. */
    private static final Pattern DDL_AFTER_TERMINATOR = Pattern.compile(
            "(?im)(\\A|;|^GO|^/)\\s*(create|alter|drop)\\s+((unique|nonclustered|fulltext)\\s+)*(table|index)\\s");

    private static List<Statement> statements(String script, Dialect dialect) {
        return StreamSupport.stream(
                        DdlParser.parse(script, dialect, DefaultRule.WHOLE_EXPRESSION)
                                .spliterator(),
                        false)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("dev.tandem.support.Corpus#folders")
    void everyTableAndIndexStatementGivesEvents(String folder) throws IOException {
        for (Path file : Corpus.files(folder)) {
            String script = ScriptText.read(file);
            List<Statement> statements = statements(script, Corpus.dialectOf(folder));
            assertThat(statements)
                    .as(file.toString())
                    .flatMap(Statement::problems)
                    .isEmpty();
            assertThat(statements.stream()
                            .filter(statement -> !statement.events().isEmpty())
                            .count())
                    .as(file.toString())
                    .isGreaterThanOrEqualTo(DDL_AFTER_TERMINATOR
                            .matcher(script.replaceAll("(?s)--[^\\n]*|/\\*.*?\\*/|\\$\\$.*?\\$\\$", ""))
                            .results()
                            .count());
        }
    }

    static Stream<String> withGrammar() throws IOException {
        return Corpus.folders().stream().filter(folder -> folder.matches(".*/(mysql|oracle)(-visibility)?"));
    }

    @ParameterizedTest
    @MethodSource("withGrammar")
    void debeziumsGrammarsFindTheSameColumnsAndKeys(String folder) throws IOException {
        Dialect dialect = Corpus.dialectOf(folder);
        List<Statement> tables = Corpus.scripts(folder).stream()
                .flatMap(script -> statements(script, dialect).stream())
                .filter(statement -> statement.sql().matches("(?is)(create|alter) table.*"))
                .toList();
        assertThat(tables).isNotEmpty();
        for (Statement statement : tables) {
            DebeziumGrammar theirs = DebeziumGrammar.read(statement.sql(), dialect);
            assertThat(theirs.parser().getNumberOfSyntaxErrors())
                    .as(statement.sql())
                    .isZero();
            if (statement.events().get(0).type().equals("CREATE_TABLE")) {
                assertThat(statement.events().get(0).members())
                        .as(statement.sql())
                        .map(column -> column.name().toLowerCase(Locale.ROOT))
                        .isEqualTo(theirs.names(dialect == Dialect.ORACLE ? "column_definition" : "columnDefinition"));
            }
            assertThat(List.of(
                            count(statement, "(ADD|DROP)_PRIMARY_KEY"),
                            count(statement, "ADD_FOREIGN_KEY"),
                            count(statement, "ADD_CHECK")))
                    .as(statement.sql())
                    .containsExactly(
                            theirs.count("PRIMARY", "KEY"), theirs.count("REFERENCES"), theirs.count("CHECK", "("));
        }
    }

    private static long count(Statement statement, String type) {
        return statement.events().stream()
                .filter(event -> event.type().matches(type))
                .count();
    }
}
