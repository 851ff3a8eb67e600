package dev.tandem.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.parse.Statement;
import dev.tandem.ddl.translate.Omission;
import dev.tandem.ddl.translate.Translator;
import dev.tandem.info.InfoCode;
import dev.tandem.info.InfoEntry;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Connector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a script and renders it for one engine, statement by statement. */
public final class ScriptPlan {
    /**
     * One event of a statement.
     *
     * @param sql none if its effect is there already, or if it has no translation
     * @param failure why it has none
     */
    public record Step(
            DdlEvent event,
            List<String> sql,
            List<Omission> omissions,
            @Nullable String failure) {
        /** What its translation lacks, each with the statement's line. */
        public List<Omission> omissionsAt(int line) {
            return omissions.stream()
                    .map(omission -> new Omission(
                            "line " + line + ": " + event + ": not translated: " + omission.text(),
                            omission.harmless()))
                    .toList();
        }
    }

    private final Dialect dialect;
    private final Translator translator;
    private final Connector connector;

    public ScriptPlan(Dialect dialect, Translator translator, Connector connector) {
        this.dialect = dialect;
        this.translator = translator;
        this.connector = connector;
    }

    /** Refuses, before any of it is used, a script whose statements would not all take effect as they stand. */
    public static Iterable<Statement> straight(Iterable<Statement> script) {
        Statement end = null;
        for (Statement statement : script) {
            Statement.Flow flow = statement.other() == null
                    ? Statement.Flow.NONE
                    : statement.other().flow();
            Statement cause = flow == Statement.Flow.UNDOES
                    ? statement
                    : statement.events().isEmpty() ? null : end;
            if (cause != null) {
                throw TandemException.refused(
                        "BAD_SCRIPT",
                        "%s at line %d keeps other statements from taking effect, which Tandem cannot follow; remove it, and them"
                                .formatted(requireNonNull(cause.other()).kind(), cause.line()));
            }
            end = flow == Statement.Flow.ENDS ? statement : end;
        }
        return script;
    }

    /** Whether the engine can run the script's statements as they are. */
    public boolean isNative() {
        return dialect == connector.dialect();
    }

    public List<Step> steps(Statement statement) {
        return steps(translator.translate(statement));
    }

    /** What could only be placed behind the script's last statement. */
    public List<Step> rest() {
        return steps(translator.rest());
    }

    private List<Step> steps(List<Translator.Translation> translations) {
        return translations.stream()
                .map(translation -> new Step(
                        translation.original(),
                        translation.events().stream()
                                .flatMap(event -> connector.render(event).stream())
                                .toList(),
                        translation.omissions(),
                        translation.failure()))
                .toList();
    }

    /** The entry for what could not be read. That for a bare default has the words that teams already alert on. */
    public static InfoEntry entry(Statement.Problem problem) {
        return problem.bareDefault()
                ? InfoEntry.now(
                        InfoCode.BARE_DEFAULT,
                        "DDL processing is stopped.Reason:default values without parentheses are not supported. "
                                + "DDL processing continues from the next transaction. (" + problem.place() + ": "
                                + problem.reason() + ")")
                : InfoEntry.now(InfoCode.SCRIPT_NOT_READ, problem.place() + ": " + problem.reason());
    }
}
