package dev.tandem.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.translate.Translator;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.EventView;
import dev.tandem.pipeline.ScriptPlan;
import dev.tandem.spi.Connector;

/** Takes any text through all that reads a script, in every dialect. {@code scripts/fuzz} hands it to Jazzer. */
public final class ParserFuzzTarget {
    private static final Connector POSTGRESQL = Connector.of(Dialect.POSTGRESQL);

    private ParserFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        for (Dialect dialect : Dialect.ofScripts()) {
            check(new String(input, UTF_8), dialect, DefaultRule.values()[input.length % DefaultRule.values().length]);
        }
    }

    static void check(String script, Dialect dialect, DefaultRule defaults) {
        ScriptPlan plan = new ScriptPlan(dialect, new Translator(dialect, Dialect.POSTGRESQL), POSTGRESQL);
        for (Statement statement : DdlParser.parse(script, dialect, defaults)) {
            if (statement.events().isEmpty() && statement.problems().isEmpty() && statement.other() == null) {
                throw new AssertionError("the statement at line " + statement.line() + " vanished");
            }
            plan.steps(statement).forEach(step -> EventView.of(step.event()));
        }
        plan.rest();
    }
}
