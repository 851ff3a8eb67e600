package dev.tandem.campaign;

import dev.tandem.campaign.Figures.Count;
import dev.tandem.support.Command;
import dev.tandem.support.Engine;
import dev.tandem.support.FragileNode;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One run on one pair of engines. The seed fixes the faults and each client's choices, but not how they interleave. */
final class Campaign {
    record Result(Figures figures, List<String> problems, Path logs) {}

    private final int kills;
    private final long changes;
    private final long seed;
    private final Pace pace;
    private final Figures figures = new Figures();
    private final Findings findings = new Findings();
    private final List<String> journal = new ArrayList<>();
    private final Map<Side, Application> applications = new EnumMap<>(Side.class);

    Campaign(int kills, long changes, long seed) {
        this.kills = kills;
        this.changes = changes;
        this.seed = seed;
        this.pace = new Pace(kills, changes);
    }

    Result run(Engine eastEngine, Engine westEngine) throws IOException {
        Instant began = Instant.now();
        Path logs = Files.createDirectories(Path.of("target", "campaign", eastEngine + "-" + westEngine + "-" + seed));
        List<String> problems = new ArrayList<>();
        try (FragileNode east = FragileNode.create(eastEngine);
                FragileNode west = FragileNode.create(westEngine);
                Tandem tandem = new Tandem()) {
            try {
                drive(Map.of(Side.EAST, east, Side.WEST, west), tandem);
                // Also a job that reports trouble is judged: the findings say what it has cost.
                Command.Result waited = tandem.awaitAnswer().cli("wait", Tandem.JOB, "--timeout", "5m");
                if (waited.status() != 0) {
                    problems.add("The job did not end in sync: " + waited.out() + waited.err());
                }
                judge();
            } catch (RuntimeException | AssertionError e) {
                problems.add("The run did not end: "
                        + e.toString().lines().findFirst().orElse("")
                        + (e.getCause() == null ? "" : "\n" + e.getCause()) + "\n"
                        + tandem.cli("status").out());
            }
            tandem.log()
                    .lines()
                    .filter(line -> line.contains(" ERROR "))
                    .findFirst()
                    .ifPresent(line -> problems.add("The daemon logged: " + line));
            problems.addAll(findings.summary());
            Files.writeString(logs.resolve("daemon.log"), tandem.log());
            Files.writeString(logs.resolve("job.info"), tandem.info());
            Files.write(logs.resolve("faults.log"), journal);
            Files.write(logs.resolve("problems.log"), problems);
        }
        for (Application application : applications.values()) {
            figures.add(Count.DDL_STATEMENTS, application.reshaper().statements());
        }
        figures.add(Count.CHANGES, pace.changes());
        figures.add(Count.SECONDS, Duration.between(began, Instant.now()).toSeconds());
        return new Result(figures, problems, logs);
    }

    private void drive(Map<Side, FragileNode> nodes, Tandem tandem) {
        nodes.get(Side.EAST).run(Writer.SCHEMA);
        tandem.twoWay(nodes.get(Side.EAST), nodes.get(Side.WEST)).start().catchUp();
        Random seeds = new Random(seed);
        for (Side side : Side.values()) {
            applications.put(side, Application.start(side, nodes.get(side), pace, seeds, findings));
        }
        List<Client> clients = applications.values().stream()
                .flatMap(application -> application.clients().stream())
                .toList();
        try {
            new Faults(tandem, applications, pace, seeds, figures, journal).strike(kills, changes);
        } finally {
            clients.forEach(Client::stop);
        }
        clients.forEach(Client::join);
    }

    private void judge() {
        Oracle oracle = new Oracle(applications, findings);
        oracle.judge();
        figures.add(Count.CONFLICTS, oracle.conflicts());
        figures.add(Count.COMMITS_IN_DOUBT, oracle.inDoubt());
    }
}
