package dev.tandem.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.tandem.model.DataReport;
import dev.tandem.model.RowOutcome;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A report as one HTML page that needs nothing else. */
final class DataPage {
    private static final int LONGEST_VALUE = 2000;

    private DataPage() {}

    static String of(DataReport report) {
        return Mustache.compiler()
                .compile(new InputStreamReader(
                        requireNonNull(DataPage.class.getResourceAsStream("/report/data.html")), UTF_8))
                .execute(Map.of(
                        "report",
                        report,
                        "shared",
                        !report.share().isEmpty(),
                        "nodes",
                        List.of(
                                Map.of("key", "source", "value", report.source()),
                                Map.of("key", "target", "value", report.target())),
                        "tables",
                        IntStream.range(0, report.tables().size())
                                .mapToObj(number -> table(report, number))
                                .toList()));
    }

    private static Map<String, Object> table(DataReport report, int number) {
        DataReport.Table table = report.tables().get(number);
        return Map.of(
                "table",
                table,
                "number",
                number,
                "detailed",
                table.rows().size() + table.problems().size() + table.notes().size() > 0,
                "caption",
                (table.key().isEmpty() ? "Compared without a key. " : "Key: " + String.join(", ", table.key()) + ". ")
                        + "%d of %d parts were fetched, and %d rows are shown."
                                .formatted(
                                        table.parts().fetched(),
                                        table.parts().all(),
                                        table.rows().size()),
                "hasRows",
                !table.rows().isEmpty(),
                "rows",
                table.rows().stream().map(row -> row(report, table, row)).toList());
    }

    private static Map<String, Object> row(DataReport report, DataReport.Table table, DataReport.KeptRow row) {
        List<Map<String, Object>> lines = new ArrayList<>();
        boolean leftOut = row.source() == null && row.target() == null;
        if (leftOut ? row.outcome() != RowOutcome.ONLY_IN_TARGET : row.source() != null) {
            lines.add(line(report.source().name(), table, row, row.source()));
        }
        if (leftOut ? row.outcome() != RowOutcome.ONLY_IN_SOURCE : row.target() != null) {
            lines.add(line(report.target().name(), table, row, row.target()));
        }
        return Map.of("outcome", row.outcome().label().replace('-', ' '), "height", lines.size(), "lines", lines);
    }

    private static Map<String, Object> line(
            String side, DataReport.Table table, DataReport.KeptRow row, @Nullable List<@Nullable String> values) {
        return Map.of(
                "side",
                side,
                "cells",
                IntStream.range(0, table.columns().size())
                        .mapToObj(place -> {
                            String value = values == null ? null : values.get(place);
                            return Map.of(
                                    "style",
                                    (value == null ? "none" : "value")
                                            + (row.differing()
                                                            .contains(table.columns()
                                                                    .get(place))
                                                    ? " marked"
                                                    : ""),
                                    "text",
                                    value != null
                                            ? org.apache.commons.lang3.StringUtils.abbreviate(value, "…", LONGEST_VALUE)
                                            : values == null ? "left out" : "NULL");
                        })
                        .toList());
    }
}
