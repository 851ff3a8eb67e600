package dev.tandem.spi;

import dev.tandem.model.SchemaObject;
import dev.tandem.model.TableName;
import java.util.List;

/** Looks at a node's tables and views by name. */
public interface Relations {
    Relations NONE = new Relations() {
        @Override
        public List<SchemaObject> describe(TableName table) {
            return List.of();
        }

        @Override
        public boolean isTaken(TableName name) {
            return false;
        }
    };

    /** The table or view, followed by its parts; empty if there is none. */
    List<SchemaObject> describe(TableName table);

    /** Whether a new table could not have this name, because something else in the schema has it. */
    boolean isTaken(TableName name);
}
