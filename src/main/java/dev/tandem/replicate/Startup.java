package dev.tandem.replicate;

import dev.tandem.config.JobSettings;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.EventRecord;
import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Ledger;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.conflict.AppliedHistory;
import dev.tandem.replicate.conflict.Arbiter;
import dev.tandem.replicate.conflict.Peer;
import dev.tandem.replicate.conflict.Policies;
import dev.tandem.replicate.log.Backlog;
import dev.tandem.replicate.log.DdlTrail;
import dev.tandem.replicate.log.Log;
import dev.tandem.replicate.log.LogReader;
import dev.tandem.replicate.log.ScratchSpace;
import dev.tandem.replicate.log.StatementSteps;
import dev.tandem.replicate.mapping.Mapping;
import dev.tandem.replicate.resync.CopyRounds;
import dev.tandem.replicate.start.DdlCheck;
import dev.tandem.replicate.start.FirstStart;
import dev.tandem.replicate.start.Prerequisites;
import dev.tandem.replicate.start.Resettings;
import dev.tandem.replicate.start.Witness;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.TableVersions;
import dev.tandem.schema.compare.Difference;
import dev.tandem.spi.ChangeSource;
import dev.tandem.spi.Node;
import dev.tandem.spi.Resume;
import dev.tandem.state.Checkpoint;
import dev.tandem.state.CheckpointStore;
import dev.tandem.state.JobState;
import dev.tandem.state.Mark;
import dev.tandem.state.NoteStore;
import dev.tandem.state.StateSchema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a job from two unconnected nodes to directions that are ready to run. */
final class Startup {
    /** Each of a job's two backlogs and two indexes may take this part of the heap before it spills. */
    private static final int HEAP_SHARE = 10;

    private static final int INDEX_ENTRY_BYTES = 250;

    private record Stored(Ledger ledger, Catalog catalog, Checkpoint checkpoint) {}

    private final NodePair nodes;
    private final JobSettings job;
    private final Replication.Surroundings around;
    private final long budget;
    private final ScratchSpace scratch;
    private final Policies policies;
    private final Instant began = Instant.now();

    Startup(NodePair nodes, Replication.Surroundings around, ScratchSpace scratch) {
        this.scratch = scratch;
        this.policies =
                new Policies(table -> new Mapping(nodes.job()).settingsOf(table).conflicts());
        this.nodes = nodes;
        this.job = nodes.job();
        this.around = around;
        this.budget = Runtime.getRuntime().maxMemory()
                / HEAP_SHARE
                / around.jobCount().getAsInt();
    }

    /**
     * Returns the forward direction first.
     *
     * @param afresh given if the job is to forget its place in the logs
     * @param opened is given each reader as soon as it needs closing
     */
    List<Direction> run(@Nullable Afresh afresh, ReentrantLock copyTurn, Consumer<LogReader> opened) {
        if (afresh == null) {
            // Looking for the note refuses a newer version's state too.
            Detachment.requireAttached(nodes);
        } else {
            nodes.both().forEach(StateSchema::requireKnown);
        }
        Prerequisites prerequisites = new Prerequisites(
                job,
                Prerequisites.inspect(job, nodes.source(), true),
                Prerequisites.inspect(job, nodes.target(), false),
                around.keys());
        Prerequisites.require(prerequisites.ofEveryStart());
        nodes.both().forEach(Node::lease);
        nodes.both().stream().filter(Node::keepsState).forEach(StateSchema::migrate);
        if (Turn.isTurned(nodes)) {
            throw TandemException.temporary(
                    "TURNED", "the nodes say that the job runs the other way since a switchover");
        }
        Turn.settle(nodes);
        takeLanes();
        List<Route> routes = new ArrayList<>(List.of(route(nodes.source(), nodes.target(), true, prerequisites)));
        if (job.bidirectional()) {
            routes.add(route(nodes.target(), nodes.source(), false, prerequisites));
        }
        boolean first = setUp(routes, afresh, prerequisites);
        // Both epochs are raised before anything else is read, so that no earlier writer can still commit.
        List<Checkpoint> checkpoints = routes.stream().map(this::takeOver).toList();
        List<Stored> stored = IntStream.range(0, routes.size())
                .mapToObj(i -> load(routes.get(i), checkpoints.get(i)))
                .toList();
        stored.forEach(direction -> giveFirstVersions(direction, first));
        Resettings.requireCounters(routes.get(0), stored.get(0).catalog(), policies);
        around.pauses().load(nodes);
        List<LogReader> logs = readers(stored, opened);
        if (!first) {
            compare(stored);
        }
        return directions(stored, logs, new CopyRounds.Shared(copyTurn, around.scratch()));
    }

    private void takeLanes() {
        List<String> group = around.keys().group(job);
        if (job.bidirectional()) {
            nodes.both()
                    .forEach(node -> node.sequences()
                            .takeLane(
                                    group.size() > 2 ? group.indexOf(node.name()) : 0,
                                    group.size() > 2 ? group.size() : 1));
        }
    }

    /** PostgreSQL's goes first: it has to know a changed selection before the other direction makes a table there. */
    private List<LogReader> readers(List<Stored> stored, Consumer<LogReader> opened) {
        LogReader[] logs = new LogReader[stored.size()];
        boolean inOrder = stored.size() == 1 || nodes.source().hasExactSnapshots();
        for (int step = 0; step < logs.length; step++) {
            int i = inOrder ? step : 1 - step;
            Resettings.follow(stored.get(i).ledger(), stored.get(i).checkpoint());
            logs[i] = reader(stored.get(i));
            opened.accept(logs[i]);
        }
        return List.of(logs);
    }

    private LogReader reader(Stored direction) {
        Route route = direction.ledger().route();
        Checkpoint checkpoint = direction.checkpoint();
        long applied = checkpoint.applied().position();
        Resume resume = new Resume(checkpoint.floor().position(), applied, checkpoint.resume());
        long witness = Witness.check(route, checkpoint, applied - resume.after() + StatementSteps.ownPosition(resume));
        LogReader reader = new LogReader(
                route.source().name(),
                route.source().capture(),
                open(direction, resume),
                checkpoint.floor(),
                new Backlog(around.scratch(), budget, scratch),
                job.bidirectional()
                        ? new DdlTrail(
                                new Catalog(job.name(), direction.catalog().all()),
                                applied,
                                route.source().traits().dialect(),
                                direction.ledger().store().trail().all())
                        : DdlTrail.none(),
                table -> policies.counters(table).isPresent());
        reader.witnessFrom(checkpoint.witness(), witness);
        return reader;
    }

    private static ChangeSource open(Stored direction, Resume resume) {
        Route route = direction.ledger().route();
        return route.source().traits().transactionalDdl()
                        && !route.target().traits().transactionalDdl()
                ? new StatementSteps(
                        route.source().capture(), resume, direction.catalog().all())
                : route.source().capture().open(resume, direction.catalog().all());
    }

    private Route route(Node from, Node to, boolean forward, Prerequisites prerequisites) {
        return new Route(
                job,
                from,
                to,
                forward,
                prerequisites.roles(forward),
                forward ? prerequisites.source() : prerequisites.target(),
                forward ? prerequisites.target() : prerequisites.source(),
                around.info(),
                around.history(),
                around.keys());
    }

    private CheckpointStore checkpointsOn(Node node) {
        return JobState.of(node).checkpoints();
    }

    /** Returns whether this was a first start. */
    private boolean setUp(List<Route> routes, @Nullable Afresh afresh, Prerequisites prerequisites) {
        Optional<Checkpoint> checkpoint = checkpointsOn(nodes.target()).read();
        Stream.concat(
                        checkpoint.stream(),
                        Stream.of(nodes.source())
                                .filter(Node::keepsState)
                                .flatMap(source -> checkpointsOn(source).read().stream()))
                .filter(known -> !known.definition().equals(job.definition()))
                .findFirst()
                .ifPresent(known -> {
                    throw TandemException.refused(
                            "JOB_CHANGED",
                            "job %s was set up with %s; restore these settings, or run 'tandem teardown %s --execute' and start anew"
                                    .formatted(job.name(), known.definition(), job.name()));
                });
        if (afresh == null && checkpoint.filter(Checkpoint::ready).isPresent()) {
            return false;
        }
        if (afresh == null && checkpoint.isEmpty() && Turn.lastTurn(nodes).isPresent()) {
            throw lostCheckpoint(nodes.target());
        }
        int leading = afresh != null && afresh.from().equals(nodes.target().name()) ? 1 : 0;
        FirstStart start = new FirstStart(
                routes.get(leading),
                job.bidirectional() ? Optional.of(routes.get(1 - leading)) : Optional.empty(),
                afresh != null,
                afresh != null && afresh.merges());
        if (afresh == null) {
            Prerequisites.require(prerequisites.ofFirstStart());
            start.check(checkpoint.isPresent());
        }
        List<Node> keeping = nodes.both().stream().filter(Node::keepsState).toList();
        if (afresh != null) {
            // One direction's new place with the other's old one would pass over changes, so a start that is cut off
            // must not go on.
            keeping.forEach(
                    node -> JobState.of(node).notes().put(NoteStore.Note.DETACHED, "and its fresh start was cut off"));
        }
        start.run(checkpoint.isPresent());
        keeping.forEach(Detachment::forget);
        return true;
    }

    private Checkpoint takeOver(Route route) {
        return checkpointsOn(route.target()).takeOver().orElseThrow(() -> lostCheckpoint(route.target()));
    }

    private TandemException lostCheckpoint(Node node) {
        return TandemException.refused(
                ChangeSource.GAP, node.name() + " has lost the job's checkpoint" + ChangeSource.wayBack(job));
    }

    private Stored load(Route route, Checkpoint checkpoint) {
        Catalog catalog =
                new Catalog(job.name(), JobState.of(route.target()).objects().all());
        return new Stored(new Ledger(route, catalog), catalog, checkpoint);
    }

    private void giveFirstVersions(Stored direction, boolean afresh) {
        String node = direction.ledger().route().source().name();
        List<SchemaObject> objects = direction.catalog().all();
        Mark applied = direction.checkpoint().applied();
        Instant time = applied.time() == 0 ? began : Instant.EPOCH.plus(applied.time(), ChronoUnit.MICROS);
        around.history()
                .addBaseline(
                        node,
                        afresh,
                        () -> TableVersions.all(new Catalog(job.name(), objects), node, applied.position(), time));
    }

    private void compare(List<Stored> stored) {
        Set<TableName> tables = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (Stored direction : stored) {
            Stream.concat(
                            direction.ledger().committedStates().keySet().stream(),
                            direction.ledger().committedDeferrals().stream())
                    .forEach(id -> direction
                            .catalog()
                            .locate(id)
                            .ifPresentOrElse(
                                    object -> tables.add(object.topName()),
                                    () -> names.add(id.substring(id.lastIndexOf('.') + 1))));
            for (EventRecord record : direction.ledger().events().committed()) {
                Stream.of(record.event().before(), record.event().subject()).forEach(object -> {
                    tables.add(object.topName());
                    if (record.event().action() == DdlEvent.Action.RENAME) {
                        names.add(object.object().name());
                    }
                });
            }
        }
        Predicate<Difference> excused = difference ->
                tables.contains(difference.table()) || names.stream().anyMatch(difference::mentions);
        DdlCheck.beforeRestart(
                stored.get(0).ledger().route(),
                stored.get(0).catalog(),
                stored.stream().skip(1).findFirst().map(Stored::catalog),
                excused);
    }

    private List<Direction> directions(List<Stored> stored, List<LogReader> logs, CopyRounds.Shared shared) {
        List<Peer> peers = List.of(
                new Peer(
                        nodes.source().name(),
                        logs.get(0),
                        job.bidirectional() ? historyOn(nodes.source()) : AppliedHistory.none()),
                new Peer(
                        nodes.target().name(),
                        job.bidirectional() ? logs.get(1) : Log.UNREAD,
                        historyOn(nodes.target())));
        return IntStream.range(0, stored.size())
                .mapToObj(i -> {
                    Stored direction = stored.get(i);
                    Arbiter arbiter = new Arbiter(
                            peers.get(i),
                            peers.get(1 - i),
                            policies,
                            around.scratch().resolve("index-" + i),
                            (int) Math.min(1 << 30, budget / INDEX_ENTRY_BYTES));
                    return new Direction(
                            direction.ledger(),
                            direction.catalog(),
                            direction.checkpoint(),
                            logs.get(i),
                            arbiter,
                            shared,
                            around.tallies().get(i),
                            around.pauses());
                })
                .toList();
    }

    private AppliedHistory historyOn(Node node) {
        return new AppliedHistory(checkpointsOn(node).batches());
    }
}
