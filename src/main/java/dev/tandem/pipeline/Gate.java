package dev.tandem.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.DdlSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.RecordView;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Puts events to the job's policy and its exit procedures. Use one for each transaction or script. */
public final class Gate {
    private static final Map<String, EventOutcome> ACTIONS =
            Map.of("accept", EventOutcome.CLEARED, "skip", EventOutcome.SKIPPED, "hold", EventOutcome.HELD);
    private static final Set<String> FIELDS = Set.of("action", "reason", "sql");

    private final JobSettings job;
    /** An exit that has failed is not waited for again, since every table waits meanwhile. */
    private final Map<DdlSettings.Exit, String> failures = new HashMap<>();

    public Gate(JobSettings job) {
        this.job = job;
    }

    public EventRecord byPolicy(EventRecord record) {
        return switch (job.ddl().policy(record.event().type())) {
            case APPLY -> record.as(EventOutcome.CLEARED, "");
            case IGNORE -> record.as(EventOutcome.IGNORED, "the job's policy");
            case HOLD -> record.as(EventOutcome.HELD, "the job's policy");
            case STOP -> record.as(EventOutcome.STOPPED, "the job's policy");
        };
    }

    /** Each exit sees what those before it have made of the event. None can release one that is held. */
    public EventRecord byExits(EventRecord given) {
        EventRecord record = given;
        for (DdlSettings.Exit exit : job.ddl().exits()) {
            boolean undecided = record.outcome() == EventOutcome.CLEARED || record.outcome() == EventOutcome.HELD;
            if (undecided
                    && exit.events().stream()
                            .anyMatch(types -> types.matches(given.event().type()))) {
                record = ask(exit, record);
            }
        }
        return record;
    }

    private EventRecord ask(DdlSettings.Exit exit, EventRecord record) {
        if (!failures.containsKey(exit)) {
            try {
                String answer = ExitCall.call(
                        exit, record.id(), JsonMapper.shared().writeValueAsString(RecordView.of(job.name(), record)));
                return answer.isBlank() ? record : follow(exit, record, answer);
            } catch (ExitCall.Failure e) {
                failures.put(exit, exit.name() + " " + e.getMessage());
            }
        }
        return record.as(EventOutcome.HELD, requireNonNull(failures.get(exit)));
    }

    private static EventRecord follow(DdlSettings.Exit exit, EventRecord record, String text) throws ExitCall.Failure {
        ExitCall.Failure unclear = new ExitCall.Failure(
                "gave an answer that is not a JSON object with action (accept, skip or hold), reason and sql");
        try {
            JsonNode answer = JsonMapper.shared().readTree(text.replace("\uFEFF", ""));
            EventOutcome outcome =
                    ACTIONS.get(answer.path("action").asString("accept").toLowerCase(Locale.ROOT));
            JsonNode sql = answer.path("sql");
            List<JsonNode> statements = sql.isArray()
                    ? sql.valueStream().toList()
                    : sql.isMissingNode() || sql.isNull() ? List.of() : List.of(sql);
            if (!answer.isObject()
                    || !FIELDS.containsAll(answer.propertyNames())
                    || outcome == null
                    || (answer.has("action") && !answer.path("action").isString())
                    || !statements.stream()
                            .allMatch(statement -> statement.isString()
                                    && !statement.asString().isBlank())) {
                throw unclear;
            }
            String reason = exit.name()
                    + (answer.hasNonNull("reason")
                            ? ": " + answer.path("reason").asString("")
                            : "");
            EventRecord supplied = statements.isEmpty()
                    ? record
                    : record.with(statements.stream().map(JsonNode::asString).toList());
            return outcome != EventOutcome.CLEARED
                    ? supplied.as(outcome, reason)
                    : statements.isEmpty() || record.outcome() == EventOutcome.HELD
                            ? supplied
                            : supplied.as(outcome, "with SQL from " + reason);
        } catch (JacksonException e) {
            throw unclear;
        }
    }
}
