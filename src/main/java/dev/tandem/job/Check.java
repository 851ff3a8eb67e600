package dev.tandem.job;

import dev.tandem.config.DdlSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.copy.Comparisons;
import dev.tandem.copy.Copy;
import dev.tandem.copy.Progress;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.NodePair;
import dev.tandem.replicate.Turn;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.replicate.start.Prerequisites;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import dev.tandem.state.StateSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Lists the jobs' unmet prerequisites, and changes nothing. */
public final class Check {
    /** {@code complete} is false if a node could not be looked at. */
    public record Report(List<Finding> findings, boolean complete) {}

    private Check() {}

    public static Report run(Collection<JobSettings> jobs) {
        Set<Finding> findings = new LinkedHashSet<>();
        boolean complete = true;
        KeyPlan keys = new KeyPlan(() -> List.copyOf(jobs));
        for (JobSettings given : jobs) {
            JobSettings job = given.replicates() ? Turn.orientedIfReachable(given) : given;
            if (!job.replicates()) {
                complete &= checkRun(job, findings);
                continue;
            }
            findings.addAll(ofExits(job));
            try (NodePair nodes = NodePair.of(job)) {
                Optional<Inspection> source = inspect(job, nodes.source(), true, findings);
                Optional<Inspection> target = inspect(job, nodes.target(), false, findings);
                if (source.isPresent() && target.isPresent()) {
                    Prerequisites prerequisites = new Prerequisites(job, source.get(), target.get(), keys);
                    findings.addAll(prerequisites.ofEveryStart());
                    findings.addAll(prerequisites.ofFirstStart());
                } else {
                    complete = false;
                }
            }
        }
        return new Report(List.copyOf(findings), complete);
    }

    /** Returns whether both nodes answered. */
    private static boolean checkRun(JobSettings job, Set<Finding> findings) {
        try (Copy copy = new Copy(job, new Progress(0))) {
            if (job.kind() == JobSettings.Kind.COPY) {
                copy.plan(false, Map::of);
            } else {
                Comparisons.of(job, null, null, false);
            }
            return true;
        } catch (TandemException e) {
            findings.add(finding("job " + job.name(), e.code(), Problem.of(e).message()));
            return !(e instanceof DatabaseException error && error.kind() == DatabaseException.Kind.UNAVAILABLE);
        }
    }

    /** A message ends in its fix, if it has one. */
    private static Finding finding(String place, String code, String message) {
        int fixAt = message.lastIndexOf("; ");
        return fixAt < 0
                ? new Finding(place, code, message, "check the server", List.of())
                : new Finding(place, code, message.substring(0, fixAt), message.substring(fixAt + 2), List.of());
    }

    private static List<Finding> ofExits(JobSettings job) {
        return job.ddl().exits().stream()
                .filter(exit -> exit.endpoint() instanceof DdlSettings.Program program
                        && program.command().get(0).contains("/")
                        && !Files.isExecutable(Path.of(program.command().get(0))))
                .map(exit -> new Finding(
                        "job " + job.name(),
                        "EXIT_NOT_RUNNABLE",
                        exit.name() + " cannot be run, so its events would be held",
                        "correct its path, or make it executable",
                        List.of()))
                .toList();
    }

    private static Optional<Inspection> inspect(JobSettings job, Node node, boolean isSource, Set<Finding> findings) {
        try {
            Inspection inspection = Prerequisites.inspect(job, node, isSource);
            findings.addAll(inspection.findings());
            if (inspection.findings().isEmpty()) {
                StateSchema.requireKnown(node);
            }
            return Optional.of(inspection);
        } catch (DatabaseException e) {
            findings.add(finding(node.name(), e.code(), e.reason()));
            return Optional.empty();
        }
    }
}
