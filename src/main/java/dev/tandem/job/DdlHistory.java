package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.JobSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.model.EventRecord;
import dev.tandem.model.RecordView;
import dev.tandem.model.TableName;
import dev.tandem.model.TableVersion;
import dev.tandem.model.TandemException;
import dev.tandem.repository.History;
import dev.tandem.schema.TableVersions;
import dev.tandem.spi.Connector;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions about a job's past DDL from the repository. */
public final class DdlHistory {
    /** {@code until} is null for the current version. */
    public record Version(
            String node,
            String table,
            int version,
            Instant from,
            @Nullable Instant until) {}

    /** {@code versions} are given when a table is named. */
    public record Report(List<RecordView> events, List<Version> versions) {}

    public record Definition(Version version, List<String> sql) {}

    private final JobSettings job;
    private final History history;

    DdlHistory(JobSettings job, History history) {
        this.job = job;
        this.history = history;
    }

    Report report(@Nullable String table, int limit) {
        if (table == null) {
            return new Report(views(history.events(null, limit).stream()), List.of());
        }
        TableName name = nameOf(table);
        Map<Version, TableVersion> versions = versions(name);
        Set<List<String>> tables = versions.values().stream()
                .map(version -> List.of(version.node(), version.tableId()))
                .collect(Collectors.toSet());
        List<RecordView> events = views(history.events(name.name(), limit).stream()
                .filter(record -> record.origin().scripted()
                        || matches(name, record.event().subject().topName())
                        || tables.contains(List.of(
                                record.origin().source(),
                                record.event().subject().top().id()))));
        if (events.isEmpty() && versions.isEmpty()) {
            throw TandemException.refused(
                    "UNKNOWN_TABLE",
                    "the history of job " + job.name() + " has no table " + table
                            + "; name one as table or schema.table");
        }
        return new Report(events, List.copyOf(versions.keySet()));
    }

    private List<RecordView> views(Stream<EventRecord> records) {
        return records.map(record -> RecordView.of(job.name(), record)).toList();
    }

    /** A dot may also be part of the name. */
    private TableName nameOf(String typed) {
        int dot = typed.indexOf('.');
        return dot < 0 || !history.versions(typed).isEmpty()
                ? new TableName("", typed)
                : new TableName(typed.substring(0, dot), typed.substring(dot + 1));
    }

    private static boolean matches(TableName wanted, TableName name) {
        return wanted.name().equalsIgnoreCase(name.name())
                && (wanted.schema().isEmpty() || wanted.schema().equalsIgnoreCase(name.schema()));
    }

    private Map<Version, TableVersion> versions(TableName name) {
        Map<Version, TableVersion> numbered = new LinkedHashMap<>();
        history.versions(name.name()).stream()
                .collect(Collectors.groupingBy(
                        version -> List.of(version.node(), version.tableId()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(life -> life.stream().anyMatch(version -> matches(name, version.name())))
                .forEach(life -> {
                    for (int i = 0; i < life.size(); i++) {
                        TableVersion version = life.get(i);
                        if (!version.objects().isEmpty()) {
                            numbered.put(
                                    new Version(
                                            version.node(),
                                            version.name().toString(),
                                            i + 1,
                                            version.from(),
                                            i + 1 < life.size()
                                                    ? life.get(i + 1).from()
                                                    : null),
                                    version);
                        }
                    }
                });
        return numbered;
    }

    Definition table(String table, Instant time, NodeSettings node) {
        TableName name = nameOf(table);
        Map<Version, TableVersion> versions = versions(name);
        List<Map.Entry<Version, TableVersion>> then = versions.entrySet().stream()
                .filter(entry -> entry.getKey().node().equals(node.name())
                        && !entry.getKey().from().isAfter(time)
                        && time.isBefore(requireNonNullElse(entry.getKey().until(), Instant.MAX)))
                .toList();
        // The table that had the name then goes before one that got it later.
        List<Map.Entry<Version, TableVersion>> found = Stream.<Predicate<TableName>>of(
                        other -> other.name().equals(name.name()) && matches(name, other),
                        other -> matches(name, other),
                        other -> true)
                .map(named -> then.stream()
                        .filter(entry -> named.test(entry.getValue().name()))
                        .toList())
                .filter(list -> !list.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (found.size() != 1) {
            throw TandemException.refused(
                    "UNKNOWN_TABLE",
                    found.isEmpty()
                            ? "the history has no table %s on %s at %s; 'tandem ddl history %s %1$s' lists its versions"
                                    .formatted(table, node, time, job.name())
                            : table + " could mean any of "
                                    + found.stream()
                                            .map(entry -> entry.getKey().table())
                                            .toList() + "; write one of these");
        }
        Connector connector = Connector.of(node);
        return new Definition(
                found.get(0).getKey(),
                TableVersions.creation(found.get(0).getValue()).stream()
                        .flatMap(event -> connector.render(event).stream())
                        .toList());
    }
}
