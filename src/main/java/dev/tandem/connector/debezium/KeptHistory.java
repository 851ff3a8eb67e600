package dev.tandem.connector.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.jdbc.SchemaJson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.kafka.connect.data.Struct;
import tools.jackson.databind.JsonNode;

/** The last record of each table in a connector's schema history, as far as its schema change records have been read. */
final class KeptHistory {
    /** What decides the character set of a later table. */
    private static final Pattern SETTING = Pattern.compile("(?is)(SET|(CREATE|ALTER) DATABASE) .*");

    private final Map<String, String> records = new LinkedHashMap<>();

    /** What the connector has stored, which runs ahead of what has been read. */
    private final Queue<String> stored = new ConcurrentLinkedQueue<>();

    private String packed;

    KeptHistory(String packed) {
        this.packed = packed;
        if (!packed.isEmpty()) {
            try (InputStream in = new InflaterInputStream(
                    new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
                new String(in.readAllBytes(), UTF_8).lines().forEach(this::keep);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** May be called from any thread. */
    void store(String record) {
        stored.add(record);
    }

    /** Takes over what was stored up to the one that a schema change record stands for. */
    void advanceTo(Struct change) {
        String table = change.<Struct>getArray("tableChanges").stream()
                .map(first -> first.getString("id"))
                .findFirst()
                .orElse("");
        Predicate<String> same = record -> {
            JsonNode json = SchemaJson.parse(record);
            return json.path("ddl").asString("").equals(requireNonNullElse(change.getString("ddl"), ""))
                    && json.path("tableChanges").path(0).path("id").asString("").equals(table);
        };
        for (boolean more = stored.stream().anyMatch(same); more; ) {
            String record = stored.remove();
            keep(record);
            packed = "";
            more = !same.test(record);
        }
    }

    private void keep(String record) {
        JsonNode json = SchemaJson.parse(record);
        String ddl = json.path("ddl").asString("");
        if (SETTING.matcher(ddl).matches()) {
            records.remove(ddl);
            records.put(ddl, record);
        }
        for (JsonNode change : json.path("tableChanges")) {
            records.remove(change.path("previousId").asString(""));
            records.remove(change.path("id").asString());
            if (!change.path("type").asString().equals("DROP")) {
                records.put(change.path("id").asString(), record);
            }
        }
    }

    String lines() {
        return String.join("\n", records.values());
    }

    /** Small, since it is written with every checkpoint. */
    String packed() {
        if (packed.isEmpty()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream out = new DeflaterOutputStream(bytes)) {
                out.write(lines().getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            packed = Base64.getEncoder().encodeToString(bytes.toByteArray());
        }
        return packed;
    }
}
