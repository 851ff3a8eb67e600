package dev.tandem.spi;

import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;
import java.util.List;
import java.util.Set;

/** The rows that were staged for these tables will never go in, so a restart has to read them again. */
public final class RejectedRows extends TandemException {
    private static final long serialVersionUID = 1L;

    private final transient Set<TableName> tables;

    public RejectedRows(String code, String text, TableName... tables) {
        super(Nature.REFUSED, code, text, null);
        this.tables = Set.copyOf(List.of(tables));
    }

    public boolean concerns(Target target) {
        return tables.contains(target.name()) || tables.contains(target.holder());
    }
}
