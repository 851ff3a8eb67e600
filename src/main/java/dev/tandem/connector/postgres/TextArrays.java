package dev.tandem.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tandem.connector.postgres.TargetTable.Column;
import dev.tandem.model.Bytes;
import dev.tandem.model.Row;
import dev.tandem.model.TandemException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** Hands many rows to one statement, as one text[] parameter per column, without decoding a value. */
final class TextArrays {
    private static final int TEXT_OID = 25;

    private final List<Column> columns;

    TextArrays(List<Column> columns) {
        this.columns = columns;
    }

    /** The rows as the relation "u". */
    String relation() {
        return columns.stream()
                .map(column -> "unnest(?) AS c" + column.cell())
                .collect(joining(", ", "(SELECT ", ") u"));
    }

    /** The same, with the row's number, from 1, as "n". */
    String numberedRelation() {
        return "unnest(" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ") WITH ORDINALITY u ("
                + columns.stream().map(column -> "c" + column.cell() + ", ").collect(joining()) + "n)";
    }

    Object[] parameters(List<Row> rows) {
        @Nullable
        Bytes[] byCell = new Bytes[columns.stream().mapToInt(Column::cell).max().orElse(-1) + 1];
        Object[] parameters = new Object[columns.size()];
        for (int i = 0; i < parameters.length; i++) {
            Bytes array = new Bytes(32 + 12 * rows.size());
            for (int header :
                    new int[] {1, 1, TEXT_OID, rows.size(), 1}) { // dimensions, nulls, type, length, first index
                array.addInt(header);
            }
            byCell[columns.get(i).cell()] = array;
            parameters[i] = new BinaryArray(array);
        }
        for (Row row : rows) {
            Row.Cells cells = row.cells();
            for (Bytes array : byCell) {
                cells.next();
                if (array != null && cells.hasValue()) {
                    array.addInt(cells.length());
                    array.add(cells.array(), cells.offset(), cells.length());
                } else if (array != null) {
                    array.addInt(-1);
                }
            }
        }
        return parameters;
    }

    private static final class BinaryArray extends PGobject implements PGBinaryObject {
        private static final long serialVersionUID = 1L;

        private final transient Bytes bytes;

        BinaryArray(Bytes bytes) {
            this.bytes = bytes;
            setType("_text");
        }

        @Override
        public int lengthInBytes() {
            return bytes.size();
        }

        @Override
        public void toBytes(byte[] target, int offset) {
            System.arraycopy(bytes.array(), 0, target, offset, bytes.size());
        }

        @Override
        public void setByteValue(byte[] value, int offset) {
            throw new UnsupportedOperationException("only sent, never received");
        }

        /** The driver only asks for text if the URL turns binary parameters off. */
        @Override
        public String getValue() {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "a node's url turns off binary transfer; remove binaryTransfer and preferQueryMode from it");
        }
    }
}
