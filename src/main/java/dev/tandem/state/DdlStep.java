package dev.tandem.state;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * As much of a DDL event as it takes to tell what it means for the other node's writes and events.
 *
 * @param statement tells the statements of one transaction apart
 * @param echo whether the job itself ran it
 * @param part the name of the column, key or other part; empty for an event on the whole
 * @param changed the attributes that an ALTER sets
 * @param result a digest of what the event leaves behind
 * @param gist as much of that as two products say alike
 * @param converts whether the column's values went through an expression
 */
public record DdlStep(
        long position,
        int statement,
        boolean echo,
        DdlEvent.Action action,
        ObjectKind kind,
        TableName table,
        String part,
        TableName newTable,
        String newPart,
        Set<Attribute> changed,
        String result,
        String gist,
        boolean converts,
        String text) {
    public boolean isWhole() {
        return part.isEmpty();
    }

    public boolean isTwinOf(DdlStep other, boolean sameProduct) {
        return action == other.action
                && kind == other.kind
                && table.equals(other.table)
                && part.equals(other.part)
                && newTable.equals(other.newTable)
                && newPart.equals(other.newPart)
                && (echo || other.echo || (sameProduct ? result.equals(other.result) : gist.equals(other.gist)));
    }

    /** The same step, where its object has been renamed by another one. */
    public DdlStep after(DdlStep rename) {
        if (!table.equals(rename.table)) {
            return this;
        }
        UnaryOperator<String> moved =
                name -> !rename.isWhole() && kind == rename.kind && name.equals(rename.part) ? rename.newPart : name;
        return new DdlStep(
                position,
                statement,
                echo,
                action,
                kind,
                rename.newTable,
                moved.apply(part),
                newTable.equals(table) ? rename.newTable : newTable,
                moved.apply(newPart),
                changed,
                result,
                gist,
                converts,
                text);
    }
}
