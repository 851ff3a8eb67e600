package dev.tandem.jdbc;

import dev.tandem.model.Bytes;
import dev.tandem.model.Row;
import java.util.Arrays;

/** Rows as the tab-separated, backslash-escaped lines of the engines' bulk loaders. */
public final class TextLines {
    private static final String RAW = "\\\t\n\r\b\f\013";
    private static final String ESCAPED = "\\tnrbfv";

    private TextLines() {}

    public static void writeNull(Bytes out) {
        out.add('\\');
        out.add('N');
    }

    public static void writeValue(byte[] text, int offset, int length, Bytes out) {
        int plainFrom = offset;
        int end = offset + length;
        for (int at = offset; at < end; at++) {
            byte next = text[at];
            if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                out.add(text, plainFrom, at - plainFrom);
                out.add('\\');
                out.add(ESCAPED.charAt(RAW.indexOf(next)));
                plainFrom = at + 1;
            }
        }
        out.add(text, plainFrom, end - plainFrom);
    }

    public static byte[] line(Row row) {
        Bytes line = new Bytes(row.size() + 1);
        Row.Cells cells = row.cells();
        for (boolean first = true; cells.next(); first = false) {
            if (!first) {
                line.add('\t');
            }
            if (cells.hasValue()) {
                writeValue(cells.array(), cells.offset(), cells.length(), line);
            } else {
                writeNull(line);
            }
        }
        line.add('\n');
        return Arrays.copyOf(line.array(), line.size());
    }

    /** Reads the fields from {@code start} to the line feed that ends the array. */
    public static Row read(byte[] line, int start) {
        Row.Builder row = new Row.Builder(line.length + 32);
        Bytes field = new Bytes(line.length);
        boolean isNull = false;
        for (int at = start; at < line.length; at++) {
            if (line[at] == '\t' || line[at] == '\n') {
                if (isNull) {
                    row.addNull();
                } else {
                    row.add(field.array(), 0, field.size());
                }
                field.clear();
                isNull = false;
            } else if (line[at] != '\\') {
                field.add(line[at]);
            } else if (line[++at] == 'N') {
                isNull = true;
            } else {
                field.add(RAW.charAt(ESCAPED.indexOf(line[at])));
            }
        }
        return row.build();
    }
}
