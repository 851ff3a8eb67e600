package dev.tandem.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.DataReport;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** A report's kept rows as CSV, one line for each value that matters. */
final class DataCsv {
    /** What a spreadsheet would take for a formula, with the full-width signs that some take too. */
    private static final Pattern FORMULA =
            Pattern.compile("(?s)(?!-\\d+(\\.\\d+)?\\z)([\\s\\p{Z}]*[-=+@－＝＋＠]|[\\t\\r\\n']).*");

    /** NULL is the only field without quotes. */
    private static final CSVFormat FORMAT = CSVFormat.RFC4180
            .builder()
            .setQuoteMode(QuoteMode.ALL_NON_NULL)
            .setNullString("NULL")
            .get();

    private DataCsv() {}

    static void write(DataReport report, OutputStream out) throws IOException {
        Writer text = new OutputStreamWriter(out, UTF_8);
        // Without the mark, Excel reads UTF-8 in the system's code page.
        text.write('\uFEFF');
        CSVPrinter csv = FORMAT.print(text);
        print(csv, "table", "outcome", "key", "column", "source", "target");
        for (String problem : report.problems()) {
            print(csv, "", "unchecked", problem, "", "", "");
        }
        for (DataReport.Table table : report.tables()) {
            for (String problem : table.problems()) {
                print(csv, table.name(), "unchecked", problem, "", "", "");
            }
            for (DataReport.KeptRow row : table.rows()) {
                String key = DataText.key(table, row, value -> requireNonNullElse(value, "NULL"));
                for (String column :
                        !row.differing().isEmpty() ? row.differing() : key.isEmpty() ? List.of("") : table.columns()) {
                    int place = table.columns().indexOf(column);
                    print(
                            csv,
                            table.name(),
                            row.outcome().label(),
                            key,
                            column,
                            row.source() == null ? "" : row.source().get(place),
                            row.target() == null ? "" : row.target().get(place));
                }
            }
        }
        csv.flush();
    }

    private static void print(CSVPrinter csv, @Nullable String... fields) throws IOException {
        csv.printRecord(Stream.of(fields)
                .map(field -> field != null && FORMULA.matcher(field).matches() ? "'" + field : field));
    }
}
