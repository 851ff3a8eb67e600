package dev.tandem.model;

import java.time.Instant;
import java.util.List;

/**
 * A table or view on one node, from one moment until its next version.
 *
 * @param objects the table and then its parts; none once it is dropped
 */
public record TableVersion(
        String node, String tableId, long position, Instant from, TableName name, List<SchemaObject> objects) {}
