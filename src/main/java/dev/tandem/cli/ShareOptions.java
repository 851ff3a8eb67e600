package dev.tandem.cli;

import dev.tandem.config.CopyShare;
import dev.tandem.config.Share;
import dev.tandem.model.TandemException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Makes a verb run one share of a copy job. */
final class ShareOptions {
    @Option(
            names = "--partition",
            paramLabel = "I/N",
            description = "Copy one of N shares of the tables, numbered from 0, in this process.")
    @Nullable
    String partition;

    @Option(
            names = "--run-id",
            paramLabel = "ID",
            description = "With --partition: the same for each retry of a run, and another for the next run.")
    String runId = "";

    /** Empty for a whole job. */
    Optional<CopyShare> of(@Nullable String given, Supplier<String> job) {
        if (partition != null) {
            Share share = Share.parse(partition.strip())
                    .orElseThrow(() -> TandemException.refused(
                            "BAD_USAGE", "--partition must be a share and their number, such as 0/4 to 3/4"));
            return Optional.of(new CopyShare(job.get(), share, runId));
        }
        Optional<CopyShare> named = Optional.ofNullable(given).flatMap(name -> CopyShare.named(name, runId));
        if (named.isEmpty() && !runId.isEmpty()) {
            throw TandemException.refused("BAD_USAGE", "--run-id is for a share; add --partition, or 0/1 for all");
        }
        return named;
    }
}
