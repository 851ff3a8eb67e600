package dev.tandem.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.model.Dialect;
import io.debezium.antlr.CaseChangingCharStream;
import io.debezium.ddl.parser.mysql.generated.MySqlLexer;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.ddl.parser.oracle.generated.PlSqlLexer;
import io.debezium.ddl.parser.oracle.generated.PlSqlParser;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.Trees;

/** Another reading of a MySQL or Oracle statement, to hold ours against. */
public record DebeziumGrammar(Parser parser, ParseTree tree) {

    public static DebeziumGrammar read(String sql, Dialect dialect) {
        CaseChangingCharStream text = new CaseChangingCharStream(CharStreams.fromString(sql + ";"), true);
        if (dialect == Dialect.ORACLE) {
            PlSqlParser parser = new PlSqlParser(new CommonTokenStream(new PlSqlLexer(text)));
            return new DebeziumGrammar(parser, parser.sql_script());
        }
        MySqlLexer lexer = new MySqlLexer(text);
        lexer.sqlModes.clear();
        MySqlParser parser = new MySqlParser(new CommonTokenStream(lexer));
        parser.sqlModes.clear();
        return new DebeziumGrammar(parser, parser.queries());
    }

    /** The first name within each occurrence of a rule, in lower case and without quotes. */
    public List<String> names(String rule) {
        assertThat(parser.getRuleIndex(rule)).as(rule).isNotNegative();
        return Trees.findAllRuleNodes(tree, parser.getRuleIndex(rule)).stream()
                .map(node -> node.getChild(0).getText().replaceAll("[`\"]", "").toLowerCase(Locale.ROOT))
                .toList();
    }

    /** How often these keywords stand next to each other. */
    public long count(String... keywords) {
        List<String> words = ((CommonTokenStream) parser.getTokenStream())
                .getTokens().stream()
                        .filter(token -> token.getChannel() == 0)
                        .map(token -> token.getText().toUpperCase(Locale.ROOT))
                        .toList();
        return IntStream.rangeClosed(0, words.size() - keywords.length)
                .filter(i -> words.subList(i, i + keywords.length).equals(List.of(keywords)))
                .count();
    }
}
