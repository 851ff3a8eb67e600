package dev.tandem.copy;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.SchemaObject;
import java.util.List;

/**
 * A table that the job makes, in the target's dialect.
 *
 * @param before the events on what it needs first
 * @param after those that it needs before it gets rows
 * @param later those that can wait until all tables have their rows
 */
record NewTable(
        Located table, List<SchemaObject> parts, List<DdlEvent> before, List<DdlEvent> after, List<DdlEvent> later) {}
