package dev.tandem.job;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tandem.ddl.parse.DdlParser;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.ddl.text.Names;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Translator;
import dev.tandem.info.InfoCode;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.model.EventView;
import dev.tandem.model.Lines;
import dev.tandem.model.ObjectKind;
import dev.tandem.pipeline.ScriptPlan;
import dev.tandem.pipeline.SteppedOver;
import dev.tandem.spi.Connector;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** Prints a script's events or its translation to standard output, and all that those lack to standard error. */
public final class ScriptPrinter {
    /** A line of {@code ddl split --json}. Events with the same {@code statement} share a timestamp when they are applied. */
    record SplitLine(@JsonUnwrapped EventView event, int statement, int line) {}

    /** A line of {@code ddl translate --json}. */
    record TranslatedLine(int line, List<String> sql, List<Omission> omissions) {}

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean json;
    private final SteppedOver others = new SteppedOver();
    private boolean findings;

    public ScriptPrinter(PrintWriter out, PrintWriter err, boolean json) {
        this.out = out;
        this.err = err;
        this.json = json;
    }

    /** Returns whether all could be read. */
    public boolean split(String text, Dialect dialect, DefaultRule defaults) {
        Iterable<Statement> script = DdlParser.parse(text, dialect, defaults);
        SchemaModel model = new SchemaModel(dialect);
        int number = 0;
        for (Statement statement : script) {
            number++;
            others.add(statement);
            statement.problems().forEach(problem -> complain(text(problem), false));
            List<SchemaModel.Resolved> resolved = model.apply(statement.events());
            for (int i = 0; i < resolved.size(); i++) {
                // What a change says is shown as it is written, also where the script has said it before.
                DdlEvent written = statement.events().get(i);
                DdlEvent event = written.kind() == ObjectKind.COLUMN && written.action() == DdlEvent.Action.ALTER
                        ? written
                        : resolved.get(i).event();
                line(
                        json
                                ? JsonMapper.shared()
                                        .writeValueAsString(
                                                new SplitLine(EventView.of(event), number, statement.line()))
                                : Lines.single(event.toString()));
            }
        }
        others.summary().forEach(other -> complain(other.text() + ", and was stepped over", true));
        return !findings;
    }

    private static String text(Statement.Problem problem) {
        return (problem.bareDefault() ? InfoCode.BARE_DEFAULT.code() + ": " : "")
                + ScriptPlan.entry(problem).text();
    }

    /** Returns whether all that matters could be translated. */
    public boolean translate(String text, Dialect from, Connector to, DefaultRule defaults) {
        ScriptPlan plan = new ScriptPlan(from, new Translator(from, to.dialect()), to);
        Iterable<Statement> script = DdlParser.parse(text, from, defaults);
        int last = 0;
        String schema = "";
        for (Statement statement : ScriptPlan.straight(script)) {
            others.add(statement);
            last = statement.line();
            List<ScriptPlan.Step> steps = plan.steps(statement);
            boolean asWritten =
                    plan.isNative() && !steps.isEmpty() && steps.stream().allMatch(step -> step.failure() == null);
            if (asWritten && !statement.schema().equals(schema)) {
                schema = statement.schema();
                print(new TranslatedLine(
                        last,
                        List.of("SET search_path = "
                                + (schema.isEmpty() ? "" : Names.quoted(schema, Dialect.POSTGRESQL) + ", ") + "public"),
                        List.of()));
            }
            print(
                    asWritten
                            ? new TranslatedLine(last, List.of(statement.sql()), List.of())
                            : translated(last, steps, statement.problems()));
        }
        print(translated(last, plan.rest(), List.of()));
        print(new TranslatedLine(
                last,
                List.of(),
                others.summary().stream()
                        .map(other -> new Omission(other.text() + ", and is left out", other.harmless()))
                        .toList()));
        return !findings;
    }

    private static TranslatedLine translated(int line, List<ScriptPlan.Step> steps, List<Statement.Problem> problems) {
        List<Omission> omissions = new ArrayList<>();
        problems.forEach(problem -> omissions.add(new Omission(text(problem), false)));
        for (ScriptPlan.Step step : steps) {
            if (step.failure() != null) {
                omissions.add(
                        new Omission("line " + line + ": " + step.event() + " is left out: " + step.failure(), false));
            }
            omissions.addAll(step.omissionsAt(line));
        }
        return new TranslatedLine(
                line, steps.stream().flatMap(step -> step.sql().stream()).toList(), omissions);
    }

    private void print(TranslatedLine translated) {
        translated.omissions().forEach(omission -> complain(omission.text(), omission.harmless()));
        if (!json) {
            translated.omissions().forEach(omission -> line("-- " + Lines.single(omission.text())));
            translated.sql().forEach(sql -> line(sql + ";"));
        } else if (!translated.sql().isEmpty() || !translated.omissions().isEmpty()) {
            line(JsonMapper.shared().writeValueAsString(translated));
        }
    }

    /** Unlike println, this does not flush. */
    private void line(String text) {
        out.append(text).append('\n');
    }

    private void complain(String text, boolean harmless) {
        out.flush();
        err.println(Lines.single(text));
        findings |= !harmless;
    }
}
