package dev.tandem.connector.postgres;

import dev.tandem.jdbc.SchemaJson;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaChange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Joins the records that one statement's event triggers wrote: rewrites, then drops, then the command's end. */
final class DdlRecords {
    private final String job;
    private final List<JsonNode> records = new ArrayList<>();

    DdlRecords(String job) {
        this.job = job;
    }

    /** Returns whether the record ends its statement. */
    boolean add(String json) {
        JsonNode record = SchemaJson.parse(json);
        records.add(record);
        return record.path("last").asBoolean(false);
    }

    /** In a {@code marked} transaction the statement is the job's, even if an owner's code has cleared the setting that says so. */
    Optional<SchemaChange> take(boolean marked) {
        if (records.isEmpty()) {
            return Optional.empty();
        }
        JsonNode last = records.get(records.size() - 1);
        SchemaChange statement = new SchemaChange(
                Instant.EPOCH.plus(last.path("at").asLong(), ChronoUnit.MICROS),
                last.path("by").asString(),
                marked || job.equals(last.path("applied_by").stringValue(null)),
                job.equals(last.path("scripted_by").stringValue(null)),
                last.path("concurrently").asBoolean(false),
                all("drops").map(DdlRecords::drop).toList(),
                all("objects").map(SchemaJson::update).toList(),
                all("recomputed").map(JsonNode::asString).collect(Collectors.toSet()),
                Map.of(),
                all("unsupported").map(JsonNode::asString).toList(),
                last.hasNonNull("failure")
                        ? last.path("tag").asString() + ": "
                                + last.path("failure").asString()
                        : null);
        records.clear();
        return Optional.of(statement);
    }

    private Stream<JsonNode> all(String field) {
        return records.stream().flatMap(record -> record.path(field).valueStream());
    }

    private static SchemaChange.Drop drop(JsonNode drop) {
        ObjectKind kind = switch (drop.path("type").asString()) {
            case "index" -> ObjectKind.INDEX;
            case "function", "procedure", "aggregate" -> ObjectKind.FUNCTION;
            default -> null;
        };
        return new SchemaChange.Drop(
                drop.path("id").asString(),
                kind,
                SchemaJson.texts(drop.path("names")),
                SchemaJson.texts(drop.path("arguments")));
    }
}
