package dev.tandem.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.config.CopyShare;
import dev.tandem.config.JobSettings;
import dev.tandem.config.TableSelection;
import dev.tandem.model.TableName;
import java.util.HexFormat;
import java.util.UUID;

/** Names a job's working tables, which no job ever selects. */
public final class Stages {
    public static final String ROW_NUMBER = "tandem_row";

    private Stages() {}

    /** A share's begins with its job's, so that the whole job clears up after its shares. */
    public static String prefix(JobSettings job) {
        CopyShare one = job.share();
        return TableSelection.STAGING + digest(job.wholeName()) + "_"
                + (one == null ? "" : one.share().index() + "_" + one.share().count() + "_");
    }

    public static TableName named(JobSettings job, String schema, String purpose) {
        return new TableName(schema, prefix(job) + digest(purpose));
    }

    /** A further one that goes with another. */
    public static TableName beside(TableName stage, String ending) {
        return new TableName(stage.schema(), stage.name() + "_" + ending);
    }

    private static String digest(String text) {
        return HexFormat.of()
                .toHexDigits(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits());
    }
}
