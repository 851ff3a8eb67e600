package dev.tandem.jdbc;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventOutcome;
import dev.tandem.model.EventRecord;
import dev.tandem.model.Located;
import java.time.Instant;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** DDL events as they are stored, on the nodes and in the repository. */
public final class EventJson {
    private EventJson() {}

    public static String write(EventRecord record) {
        EventRecord.Origin origin = record.origin();
        DdlEvent event = record.event();
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("id", record.id())
                .put("time", origin.time().toString())
                .put("source", origin.source())
                .put("target", origin.target())
                .put("author", origin.author())
                .put("position", origin.position())
                .put("scripted", origin.scripted())
                .put("outcome", record.outcome().name())
                .put("reason", record.reason())
                .put("action", event.action().name())
                .set("subject", tree(event.subject()))
                .set("members", SchemaJson.tree(event.members()));
        record.sql().forEach(json.putArray("sql")::add);
        return (event.before().equals(event.subject()) ? json : json.set("before", tree(event.before()))).toString();
    }

    private static ObjectNode tree(Located located) {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("schema", located.schema())
                .set("object", SchemaJson.tree(located.object()));
        return located.holder() == null ? json : json.set("holder", SchemaJson.tree(located.top()));
    }

    public static EventRecord read(String text) {
        JsonNode json = SchemaJson.parse(text);
        return new EventRecord(
                json.path("id").asString(),
                new EventRecord.Origin(
                        Instant.parse(json.path("time").asString()),
                        json.path("source").asString(),
                        json.path("target").asString(),
                        json.path("author").asString(),
                        json.path("position").asLong(),
                        json.path("scripted").asBoolean()),
                new DdlEvent(
                        DdlEvent.Action.valueOf(json.path("action").asString()),
                        located(json.path("subject")),
                        located(json.path(json.has("before") ? "before" : "subject")),
                        SchemaJson.objects(json.path("members"))),
                SchemaJson.texts(json.path("sql")),
                EventOutcome.valueOf(json.path("outcome").asString()),
                json.path("reason").asString());
    }

    private static Located located(JsonNode json) {
        return new Located(
                SchemaJson.object(json.path("object")),
                json.path("schema").asString(),
                json.has("holder") ? SchemaJson.object(json.path("holder")) : null);
    }
}
