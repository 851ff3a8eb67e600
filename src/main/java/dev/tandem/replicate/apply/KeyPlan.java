package dev.tandem.replicate.apply;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.JobSettings;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Stride;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Keeps generated keys apart among all the nodes that a daemon's two-way jobs link. May be called from any thread. */
public final class KeyPlan {
    private final Supplier<List<JobSettings>> jobs;

    /** Of the nodes that have one by their server's settings, as their jobs last saw them. */
    private final Map<String, Stride> strides = new ConcurrentHashMap<>();

    public KeyPlan(Supplier<List<JobSettings>> jobs) {
        this.jobs = jobs;
    }

    public void learn(String node, Inspection inspection) {
        inspection.stride().ifPresent(stride -> strides.put(node, stride));
    }

    /** The names of the nodes that take each other's writes, in their order. */
    public List<String> group(JobSettings job) {
        Set<String> group =
                new TreeSet<>(List.of(job.source().name(), job.target().name()));
        List<List<String>> links = jobs.get().stream()
                .filter(other -> job.bidirectional() && other.bidirectional())
                .map(other -> List.of(other.source().name(), other.target().name()))
                .toList();
        links.forEach(step -> links.stream()
                .filter(link -> !Collections.disjoint(link, group))
                .forEach(group::addAll));
        return List.copyOf(group);
    }

    /** A MySQL counter jumps past any key that it receives, so beside one ranges would not last, and all nodes interleave. */
    public boolean interleaves(JobSettings job) {
        return job.bidirectional() && group(job).stream().anyMatch(strides::containsKey);
    }

    /** A node without a stride of its own takes the first that is free. If none is, that is one which meets another. */
    public Stride strideOf(JobSettings job, String node) {
        return interleaves(job) ? requireNonNull(all(job).get(node)) : Stride.EVERY_NUMBER;
    }

    private Map<String, Stride> all(JobSettings job) {
        Map<String, Stride> all = new TreeMap<>(strides);
        List<String> group = group(job);
        all.keySet().retainAll(group);
        long step = all.values().stream().mapToLong(Stride::step).max().orElse(1);
        for (String node : group) {
            all.putIfAbsent(
                    node,
                    LongStream.rangeClosed(1, step)
                            .mapToObj(offset -> new Stride(step, offset))
                            .filter(free -> all.values().stream().noneMatch(free::meets))
                            .findFirst()
                            .orElse(new Stride(step, 1)));
        }
        return all;
    }

    /** Whether an insert on one of the job's nodes could be given the same key as one on another node. */
    public boolean mayCollide(JobSettings job) {
        Map<String, Stride> all = all(job);
        return interleaves(job)
                && Stream.of(job.source().name(), job.target().name())
                        .anyMatch(node -> all.entrySet().stream()
                                .anyMatch(other -> !other.getKey().equals(node)
                                        && other.getValue().meets(requireNonNull(all.get(node)))));
    }
}
