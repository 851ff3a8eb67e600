package dev.tandem.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.job.ConflictOperations;
import dev.tandem.model.Conflict;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Conflict records for people to read. */
final class ConflictText {
    private static final int LONGEST_VALUE = 200;

    private ConflictText() {}

    static List<String> list(List<Conflict> records) {
        return Columns.aligned(
                "",
                Stream.concat(
                                Stream.of(List.of("ID", "STATE", "RECORDED", "ROW", "WRITE", "REASON")),
                                records.stream()
                                        .map(record -> List.of(
                                                record.id(),
                                                record.state().label(),
                                                record.recordedAt()
                                                        .truncatedTo(ChronoUnit.SECONDS)
                                                        .toString(),
                                                shortened(record.place().toString()),
                                                record.operation() + " on " + record.writtenOn(),
                                                reason(record))))
                        .toList());
    }

    private static String reason(Conflict record) {
        return record.reason().replaceFirst("^parked: ", "");
    }

    static List<String> of(Conflict record) {
        Map<String, Map<String, @Nullable String>> versions = new LinkedHashMap<>();
        boolean overwritten = record.state() == Conflict.State.OVERWRITTEN;
        versions.put(overwritten ? "before" : record.operation() + " on " + record.writtenOn(), record.row());
        versions.put(overwritten ? "after" : "on " + record.node(), requireNonNullElse(record.keptRow(), Map.of()));
        record.rivals().stream()
                .filter(rival -> rival.row() != null)
                .forEach(rival -> versions.put("in its way: " + rival.place().key(), requireNonNull(rival.row())));
        List<String> lines = new ArrayList<>(List.of(record.id() + " "
                + record.state().label() + ", " + shortened(record.place().toString()) + ": " + reason(record)
                + (record.writtenAt() == null ? "" : " (written at " + record.writtenAt() + ")")));
        lines.addAll(Columns.aligned(
                "  ",
                Stream.concat(
                                Stream.of(Stream.concat(Stream.of(""), versions.keySet().stream())
                                        .toList()),
                                record.row().keySet().stream()
                                        .map(column -> Stream.concat(
                                                        Stream.of(column),
                                                        versions.values().stream()
                                                                .map(row -> row.isEmpty()
                                                                        ? "(no row)"
                                                                        : shortened(requireNonNullElse(
                                                                                row.get(column), "NULL"))))
                                                .toList()))
                        .toList()));
        return lines;
    }

    private static String shortened(String value) {
        return value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
    }

    static String of(ConflictOperations.Verdict verdict) {
        return verdict.conflicts().stream().map(Conflict::id).collect(joining(", "))
                + (verdict.objection().isEmpty()
                        ? ": resolved, with the rows of " + verdict.kept() + "."
                        : ": still parked, since the rows of " + verdict.kept() + " do not go in: "
                                + verdict.objection());
    }
}
