package dev.tandem.replicate.apply;

import dev.tandem.config.JobSettings;
import dev.tandem.info.InfoFile;
import dev.tandem.model.EventRecord;
import dev.tandem.model.TableName;
import dev.tandem.repository.History;
import dev.tandem.schema.RoleMap;
import dev.tandem.schema.cross.Pairing;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import java.time.Instant;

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
        Inspection ofSource,
        Inspection ofTarget,
        InfoFile info,
        History history,
        KeyPlan keys) {
    public boolean isOneProduct() {
        return ofSource.product().equals(ofTarget.product());
    }

    public EventRecord.Origin origin(Instant time, String author, long position) {
        return new EventRecord.Origin(time, source.name(), target.name(), author, position, false);
    }

    public String label() {
        return source.name() + " -> " + target.name();
    }

    public boolean crossesEngines() {
        return source.traits().dialect() != target.traits().dialect();
    }

    public boolean textSortsAlike() {
        return ofSource.sortOrder().equals(ofTarget.sortOrder());
    }

    public Pairing pairing() {
        return new Pairing(
                source.traits().dialect(),
                target.traits().dialect(),
                target.name(),
                job.values(),
                ofSource.logsGeneratedValues(),
                forward ? TableName.USUAL_SCHEMA : job.scopes().schemaOnTarget(TableName.USUAL_SCHEMA));
    }
}
