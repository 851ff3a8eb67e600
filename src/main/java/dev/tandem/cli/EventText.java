package dev.tandem.cli;

import dev.tandem.info.InfoLine;
import dev.tandem.job.DdlHistory;
import dev.tandem.model.RecordView;
import java.util.ArrayList;
import java.util.List;

/** DDL events for people to read. */
final class EventText {
    private EventText() {}

    /** Each statement has a heading, with its events below it. */
    static List<String> of(List<RecordView> events) {
        List<String> lines = new ArrayList<>();
        String last = "";
        for (RecordView event : events) {
            String heading = InfoLine.timeOf(event.time()) + "  " + event.source() + " -> " + event.target()
                    + (event.author().isEmpty() ? "" : "  by " + event.author());
            if (!heading.equals(last)) {
                lines.add(heading);
            }
            last = heading;
            lines.add("  " + event.id() + "  " + event.event().text() + ": "
                    + event.outcome().label() + (event.reason().isEmpty() ? "" : ", " + event.reason()));
        }
        return lines;
    }

    static String of(DdlHistory.Version version) {
        return "%s on %s, version %d: from %s%s"
                .formatted(
                        version.table(),
                        version.node(),
                        version.version(),
                        InfoLine.timeOf(version.from()),
                        version.until() == null ? "" : " until " + InfoLine.timeOf(version.until()));
    }
}
