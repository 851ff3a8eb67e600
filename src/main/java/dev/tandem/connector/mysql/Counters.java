package dev.tandem.connector.mysql;

import dev.tandem.model.TableName;
import dev.tandem.spi.Sequences;
import dev.tandem.spi.Stride;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** AUTO_INCREMENT counters need no tending: each moves past the keys that its table is given, and the server's settings keep two nodes apart. */
final class Counters implements Sequences {
    @Override
    public Map<TableName, Long> values() {
        return new HashMap<>();
    }

    @Override
    public void advance(Map<TableName, Long> values) {}

    @Override
    public void assign(TableName sequence, boolean upperHalf, long base, boolean overrule) {}

    @Override
    public List<Report> keepInRange() {
        return List.of();
    }

    @Override
    public void keepAhead(List<TableName> tables, Stride stride) {}
}
