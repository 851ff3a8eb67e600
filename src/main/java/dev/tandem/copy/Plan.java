package dev.tandem.copy;

import dev.tandem.config.LoadMethod;
import dev.tandem.model.DdlEvent;
import dev.tandem.schema.compare.DdlReport;
import dev.tandem.spi.Extractor;
import dev.tandem.spi.Target;
import java.util.List;
import java.util.Map;

/**
 * What one run does.
 *
 * @param before the events on what the new tables need
 * @param later those that follow once every table has its rows
 * @param pins the columns that the source's tables have now
 */
record Plan(
        List<DdlEvent> before,
        List<Task> tasks,
        List<DdlEvent> later,
        DdlReport comparison,
        Map<String, List<String>> pins) {
    /**
     * The rows of one table or view.
     *
     * @param counted the table whose counters have to move on
     * @param adopts whether the stage becomes the table
     * @param done whether an earlier try has put them in their place
     */
    record Task(Extractor.Query query, Target target, Target counted, LoadMethod method, boolean adopts, boolean done) {
        /** A table that is new has nothing to lose, so it need not wait for the others. */
        boolean appearsAtOnce() {
            return adopts && target.fate() == Target.Fate.CREATE;
        }
    }
}
