package dev.tandem.schema.compare;

import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.TableName;
import dev.tandem.schema.Catalog;
import java.util.List;
import java.util.Optional;

/**
 * One of the two things that are compared: a node or a script.
 *
 * @param product two of one dialect may still spell a definition differently
 */
public record Side(String name, Dialect dialect, String product, Catalog catalog) {
    public static final String SCRIPT = "script";

    /** The table or view of this name. Letter case only counts where it tells two apart, and a script may leave the schema out. */
    public Optional<Located> find(TableName name) {
        return catalog.find(name).filter(found -> found.kind().isRelation()).or(() -> {
            List<Located> alike = catalog.relationsCalled(name.name());
            List<Located> inSchema = alike.stream()
                    .filter(found -> found.schema().equalsIgnoreCase(name.schema()))
                    .toList();
            List<Located> found = inSchema.isEmpty()
                    ? alike.stream()
                            .filter(other -> mayStandFor(other.schema(), name.schema()))
                            .toList()
                    : inSchema;
            return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
        });
    }

    /** A script that has the wanted schema too means another table by one in another schema. */
    private boolean mayStandFor(String schema, String wanted) {
        return wanted.isEmpty()
                || (isScript()
                        && (schema.isEmpty()
                                || catalog.children(null).stream()
                                        .noneMatch(own -> own.name().equalsIgnoreCase(wanted))));
    }

    public boolean isScript() {
        return product.equals(SCRIPT);
    }
}
