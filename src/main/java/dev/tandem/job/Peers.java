package dev.tandem.job;

import static java.util.stream.Collectors.joining;

import dev.tandem.config.HttpSettings;
import dev.tandem.config.JobSettings;
import dev.tandem.model.TandemException;
import java.net.URI;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * How a request gets from one daemon to the one that has its job. No user's token travels: the key for a call is made
 * of what the owner has stored on the nodes and a secret that is stored on neither, and opens one job on one daemon.
 */
public final class Peers {
    /** {@code call} is empty if the owner cannot be called, and then {@code refusal} says why. */
    public record Elsewhere(Optional<Call> call, TandemException refusal) {}

    public record Call(URI address, String key) {}

    private final Registry registry;

    Peers(Registry registry) {
        this.registry = registry;
    }

    public void advertise(String host, URI address) {
        registry.leases().advertise(host, address);
    }

    public String self() {
        return registry.leases().self().label();
    }

    /** Call before a request that changes something. */
    public void confirm(String job) {
        registry.known(job).ifPresent(Runner::confirm);
    }

    /** Empty if the job is for this daemon to answer for. */
    public Optional<Elsewhere> elsewhere(String job) {
        return registry.known(job).filter(Runner::isElsewhere).map(runner -> {
            Optional<Owner> owner = runner.owner();
            Optional<Call> call = owner.flatMap(known -> call(runner.job(), known));
            return new Elsewhere(
                    call,
                    call.isEmpty() && owner.map(Owner::address).isPresent()
                            ? TandemException.temporary(
                                    "JOB_ELSEWHERE",
                                    "job %s belongs to %s, and the daemons share no secret; give all of them the same operator token under http.tokens"
                                            .formatted(job, owner.get().label()))
                            : Owner.elsewhere(job, owner));
        });
    }

    /** What another daemon has to show for this job. */
    public Optional<String> ownKey(String job) {
        return registry.known(job)
                .flatMap(runner -> call(runner.job(), registry.leases().self()))
                .map(Call::key);
    }

    private Optional<Call> call(JobSettings job, Owner owner) {
        URI address = owner.address();
        String secret = secret(job);
        return address == null || secret.isEmpty()
                ? Optional.empty()
                : Optional.of(new Call(
                        address,
                        new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret)
                                .hmacHex(job.name() + " " + address + " " + owner.id())));
    }

    /** Passwords come first, since a token that is added for somebody reaches the daemons one by one. */
    private String secret(JobSettings job) {
        String passwords = Stream.of(job.source(), job.target())
                .flatMap(node -> Stream.ofNullable(node.password()))
                .sorted()
                .collect(joining());
        return !passwords.isEmpty()
                ? passwords
                : registry.settings().http().tokens().stream()
                        .filter(token -> token.role() == HttpSettings.Role.OPERATOR)
                        .map(HttpSettings.Token::secret)
                        .sorted()
                        .collect(joining());
    }
}
