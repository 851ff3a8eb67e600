package dev.tandem.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.resolve.SchemaModel;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.info.InfoCode;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.EventView;
import dev.tandem.model.Lines;
import dev.tandem.model.ObjectKind;
import dev.tandem.pipeline.ScriptPlan;
import dev.tandem.pipeline.SteppedOver;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** Prints a script's events or its translation to standard output, and all that those lack to standard error. */
final class ScriptPrinter {
    /** A line of {@code ddl split --json}. Events with the same {@code statement} share a timestamp when they are applied. */
    record SplitLine(@JsonUnwrapped EventView event, int statement, int line) {}

    /** A line of {@code ddl translate --json}. */
    record TranslatedLine(int line, List<String> sql, List<Omission> omissions) {}

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean json;
    private final SteppedOver others = new SteppedOver();
    private boolean findings;

    ScriptPrinter(PrintWriter out, PrintWriter err, boolean json) {
        this.out = out;
        this.err = err;
        this.json = json;
    }

    /** Returns whether all could be read. */
    boolean split(Iterable<Statement> script, Dialect dialect) {
        SchemaModel model = new SchemaModel(dialect);
        int number = 0;
        for (Statement statement : script) {
            number++;
            others.add(statement);
            statement
                    .problems()
                    .forEach(problem -> complain(
                            problem.bareDefault() ? InfoCode.BARE_DEFAULT.code() + ": " + text(problem) : text(problem),
                            false));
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
        return ScriptPlan.entry(problem).text();
    }

    /** Returns whether all that matters could be translated. */
    boolean translate(Iterable<Statement> script, ScriptPlan plan) {
        for (Statement statement : script) {
            others.add(statement);
            List<String> sql = new ArrayList<>();
            List<Omission> omissions = new ArrayList<>();
            statement
                    .problems()
                    .forEach(problem -> omissions.add(new Omission(
                            (problem.bareDefault() ? InfoCode.BARE_DEFAULT.code() + ": " : "") + text(problem),
                            false)));
            for (ScriptPlan.Step step : plan.steps(statement)) {
                String place = "line " + statement.line() + ": " + step.event();
                sql.addAll(step.sql());
                Optional.ofNullable(step.failure())
                        .ifPresent(failure -> omissions.add(new Omission(place + " is left out: " + failure, false)));
                step.omissions()
                        .forEach(omission ->
                                omissions.add(new Omission(place + " lacks " + omission.text(), omission.harmless())));
            }
            boolean asWritten = plan.isNative()
                    && !statement.events().isEmpty()
                    && statement.schema().isEmpty();
            print(
                    asWritten
                            ? new TranslatedLine(statement.line(), List.of(statement.sql()), List.of())
                            : new TranslatedLine(statement.line(), sql, omissions));
        }
        print(new TranslatedLine(
                0,
                List.of(),
                others.summary().stream()
                        .map(other -> new Omission(other.text() + ", and is left out", other.harmless()))
                        .toList()));
        return !findings;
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
