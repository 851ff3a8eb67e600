package dev.tandem.replicate.start;

import dev.tandem.config.JobSettings;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.KeyPlan;
import dev.tandem.schema.RoleMap;
import dev.tandem.spi.Finding;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a job needs of its two nodes, and what follows from how they are set up. */
public final class Prerequisites {
    private final JobSettings job;
    private final Inspection source;
    private final Inspection target;
    private final KeyPlan keys;

    public Prerequisites(JobSettings job, Inspection source, Inspection target, KeyPlan keys) {
        this.keys = keys;
        keys.learn(job.source().name(), source);
        keys.learn(job.target().name(), target);
        this.job = job;
        this.source = source;
        this.target = target;
    }

    public static Inspection inspect(JobSettings job, Node node, boolean isSource) {
        return node.inspect(isSource || job.bidirectional(), !isSource || job.bidirectional());
    }

    public List<Finding> ofEveryStart() {
        List<Finding> findings = new ArrayList<>(source.findings());
        findings.addAll(target.findings());
        if (source.identity().equals(target.identity())) {
            findings.add(new Finding(
                    job.target().name(),
                    "SAME_DATABASE",
                    "it is the same database as " + job.source(),
                    "correct one of the two URLs",
                    List.of()));
        }
        if (job.bidirectional()) {
            findings.addAll(ofGeneratedKeys());
        }
        return findings;
    }

    private List<Finding> ofGeneratedKeys() {
        Optional<String> table = Stream.concat(source.countedTables().stream(), target.countedTables().stream())
                .findFirst();
        if (table.isEmpty() || !keys.mayCollide(job)) {
            return List.of();
        }
        return Stream.of(source, target)
                .filter(node -> node.stride().isPresent())
                .map(node -> {
                    boolean isSource = node.identity().equals(source.identity());
                    List<String> group = keys.group(job);
                    String setting = "auto_increment_increment = " + group.size() + ", %sauto_increment_offset = "
                            + (group.indexOf((isSource ? job.source() : job.target()).name()) + 1);
                    String sql = "SET GLOBAL " + setting.formatted("GLOBAL ");
                    return new Finding(
                            (isSource ? job.source() : job.target()).name(),
                            "KEYS_COLLIDE",
                            "both nodes would generate the same keys, for table " + table.get() + " among others",
                            "run " + sql
                                    + ", keep that in the server's configuration, and have the application reconnect",
                            List.of(sql));
                })
                .toList();
    }

    /** Later, a role that is missing only takes its own tables out of sync. */
    public List<Finding> ofFirstStart() {
        return !source.product().equals(target.product())
                ? List.of()
                : Stream.concat(
                                ofOwners(source, target, roles(true)),
                                job.bidirectional() ? ofOwners(target, source, roles(false)) : Stream.empty())
                        .distinct()
                        .toList();
    }

    private static Stream<Finding> ofOwners(Inspection from, Inspection to, RoleMap roles) {
        return from.owners().stream()
                .flatMap(owner -> Stream.concat(ofRole(from, owner), ofRole(to, roles.map(owner))));
    }

    private static Stream<Finding> ofRole(Inspection node, String role) {
        Boolean usable = node.roles().get(role);
        return usable == null
                ? Stream.of(node.roleFixes().missing(role))
                : usable ? Stream.empty() : Stream.of(node.roleFixes().notGranted(role));
    }

    public static void require(List<Finding> findings) {
        if (!findings.isEmpty()) {
            Finding first = findings.get(0);
            throw TandemException.temporary(
                    first.code(),
                    first.text()
                            + (findings.size() == 1
                                    ? ""
                                    : " ('tandem check' lists " + (findings.size() - 1) + " more)"));
        }
    }

    /** What the job's own user owns on one node goes to its user on the other, unless the name exists there too. */
    public RoleMap roles(boolean forward) {
        RoleMap named = forward ? new RoleMap(job.roleMap()) : new RoleMap(job.roleMap()).inverse();
        Inspection from = forward ? source : target;
        Inspection to = forward ? target : source;
        return to.roles().containsKey(from.user()) ? named : named.with(from.user(), to.user());
    }

    public Inspection source() {
        return source;
    }

    public Inspection target() {
        return target;
    }
}
