package dev.tandem.compare;

import dev.tandem.config.JobSettings;
import dev.tandem.spi.Probe;
import dev.tandem.spi.Site;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** A comparison's connections. Each pair is used by one thread at a time, and then again by the next. */
final class Probes implements AutoCloseable {
    private final Both<Site> sites;
    private final Queue<Both<Probe>> idle = new ConcurrentLinkedQueue<>();

    Probes(JobSettings job) {
        this.sites = new Both<>(job.source(), job.target()).map(node -> Site.open(node, job));
    }

    Both<Site> sites() {
        return sites;
    }

    /** After a failure, a connection may be in the middle of a result, so it is not used again. */
    <T> T use(Function<Both<Probe>, T> work) {
        Both<Probe> pair = Objects.requireNonNullElseGet(
                idle.poll(), () -> Both.atOnce(side -> sites.get(side).probe()));
        try {
            T result = work.apply(pair);
            idle.add(pair);
            return result;
        } catch (RuntimeException e) {
            pair.stream().forEach(Probe::close);
            throw e;
        }
    }

    /** May be called from any thread, and ends all that is under way. */
    @Override
    public void close() {
        sites.stream().forEach(Site::close);
    }
}
