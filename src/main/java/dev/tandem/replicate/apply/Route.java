package dev.tandem.replicate.apply;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoFile;
import dev.tandem.schema.RoleMap;
import dev.tandem.spi.Node;

/**
 * One direction of a job.
 *
 * @param forward whether it runs from the job's source to its target
 */
public record Route(
        JobSettings job,
        Node source,
        Node target,
        boolean forward,
        RoleMap roles,
        boolean textSortsAlike,
        InfoFile info) {
    public String label() {
        return source.name() + " -> " + target.name();
    }
}
