package dev.tandem.replicate.start;

import dev.tandem.config.JobSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Attribute;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.ObjectUpdate;
import dev.tandem.model.SchemaChange;
import dev.tandem.model.TableShape;
import dev.tandem.model.TandemException;
import dev.tandem.model.Transaction;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.apply.SchemaFollower;
import dev.tandem.replicate.conflict.Policies;
import dev.tandem.replicate.forward.Forwarder;
import dev.tandem.replicate.mapping.Mapping;
import dev.tandem.schema.Catalog;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.CopyMode;
import dev.tandem.state.NoteStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Follows the settings that may change between two starts: which tables are the job's, and how their conflicts are settled. */
public final class Resettings {
    private record Stored(String selection, Map<String, String> policies) {
        static Stored of(JobSettings job) {
            Map<String, String> policies = new TreeMap<>();
            job.scopes().policies().forEach((pattern, policy) -> policies.put(pattern, policy.toString()));
            return new Stored(job.tables().toString(), policies);
        }
    }

    private Resettings() {}

    /** Call before the source's log is opened. */
    public static void follow(Ledger ledger, Checkpoint checkpoint) {
        Route route = ledger.route();
        Stored now = Stored.of(route.job());
        Optional<Stored> before = ledger.store()
                .notes()
                .get(NoteStore.Note.SETTINGS)
                .map(text -> JsonMapper.shared().readValue(text, Stored.class));
        if (before.filter(now::equals).isPresent()) {
            return;
        }
        ledger.begin();
        before.ifPresent(old -> {
            // PostgreSQL has to publish a table first, and then tells of it in its log.
            if (!old.selection().equals(now.selection()) && !route.source().hasExactSnapshots()) {
                reselect(ledger, checkpoint);
            }
            refresh(
                    ledger,
                    Stream.concat(old.policies().keySet().stream(), now.policies().keySet().stream())
                            .filter(pattern -> !Objects.equals(
                                    old.policies().get(pattern), now.policies().get(pattern)))
                            .toList());
        });
        ledger.store().notes().put(NoteStore.Note.SETTINGS, JsonMapper.shared().writeValueAsString(now));
        ledger.commit();
    }

    private static void reselect(Ledger ledger, Checkpoint checkpoint) {
        Catalog stored = ledger.catalog();
        Catalog today =
                new Catalog(ledger.route().job().name(), ledger.route().source().catalog());
        List<ObjectUpdate> updates = stored.all().stream()
                .filter(object -> object.kind().isRelation())
                .flatMap(object -> stored
                        .locate(object.id())
                        .flatMap(table -> today.find(table.topName()))
                        .filter(current -> current.object().differs(Attribute.JOBS, object))
                        .map(current -> new ObjectUpdate(
                                object.id(),
                                null,
                                null,
                                "",
                                Map.of(Attribute.JOBS, current.object().list(Attribute.JOBS))))
                        .stream())
                .toList();
        SchemaChange statement = SchemaChange.nothing(Instant.now().truncatedTo(ChronoUnit.MICROS))
                .of(List.of(), updates, List.of());
        Forwarder forwarder = new Forwarder(ledger, stored, () -> {}, List::of);
        forwarder.prepare(List.of(new Transaction(
                checkpoint.applied().position(), checkpoint.applied().time(), 0, List.of(statement), true)));
        forwarder.follow(statement, SchemaFollower.Rivalry.NONE);
    }

    /** One direction may have judged a conflict by the old policy that the other will judge by the new one. */
    private static void refresh(Ledger ledger, List<String> patterns) {
        Mapping mapping = new Mapping(ledger.route().job());
        TableSelection changed = new TableSelection(patterns, List.of());
        if (ledger.route().forward() && !patterns.isEmpty()) {
            ledger.catalog()
                    .tablesNamed(table -> changed.includes(mapping.onSource(table)))
                    .forEach(table -> ledger.requestCopy(
                            table.object().id(), CopyMode.REFRESH, "its conflict policy has changed"));
        }
    }

    /** A counter that cannot be added up would be overwritten like any other column. */
    public static void requireCounters(Route route, Catalog catalog, Policies policies) {
        for (Located table : catalog.selected()) {
            List<String> counters = table.kind() == ObjectKind.TABLE
                    ? policies.of(table.topName()).counters()
                    : List.of();
            if (!counters.isEmpty()
                    && (!table.object().holdsRows()
                            || policies.counters(new TableShape(
                                            table.object().id(),
                                            table.topName(),
                                            Types.columns(
                                                    catalog.children(
                                                            table.object().id()),
                                                    route.source().traits().dialect()),
                                            table.object().list(Attribute.KEY),
                                            table.object().has(Attribute.KEYLESS)))
                                    .isEmpty())) {
                throw TandemException.refused(
                        "BAD_CONFIGURATION",
                        "job " + route.job().name() + " has counters " + counters + " for " + table + "; "
                                + (table.object().holdsRows()
                                        ? "each must be an integer or decimal column outside the key, in a table that has a key"
                                        : "name its partitions, by a pattern such as "
                                                + table.object().name() + "_*"));
            }
        }
    }
}
