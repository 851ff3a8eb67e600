package dev.tandem.config;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How a job treats what differs between two engines.
 *
 * @param columnTypes by node and by table.column in lower case: the type that a column gets when it is made on that node
 */
public record ValueSettings(
        Map<String, Map<String, String>> columnTypes,
        boolean zeroDatesToNull,
        boolean stripNul,
        boolean infinityToNull,
        boolean roundNanoseconds) {
    public static final ValueSettings DEFAULT = new ValueSettings(Map.of(), false, false, false, false);

    public Optional<String> typeOn(String node, String table, String column) {
        return Optional.ofNullable(
                columnTypes.getOrDefault(node, Map.of()).get((table + "." + column).toLowerCase(Locale.ROOT)));
    }

    static ValueSettings of(Section job, NodeSettings source, NodeSettings target) {
        Section byNode = job.section("column-types");
        Map<String, Map<String, String>> types = new HashMap<>();
        for (String node : byNode.keys()) {
            if (!node.equals(source.name()) && !node.equals(target.name())) {
                throw byNode.error(
                        node, "is not one of the job's nodes; put the columns under " + source + " or " + target);
            }
            types.put(node, columnTypes(byNode.section(node)));
        }
        Section unfit = job.section("unfit-values").allowing("zero-dates", "nul-characters", "infinity", "nanoseconds");
        Map<String, Boolean> nulling = Map.of("park", false, "set-null", true);
        return new ValueSettings(
                types,
                unfit.choice("zero-dates", false, nulling),
                unfit.choice("nul-characters", false, Map.of("park", false, "strip", true)),
                unfit.choice("infinity", false, nulling),
                unfit.choice("nanoseconds", false, Map.of("refuse", false, "round", true)));
    }

    private static Map<String, String> columnTypes(Section columns) {
        Map<String, String> types = new HashMap<>();
        for (String column : columns.keys()) {
            String type = columns.required(column).strip();
            if (!column.matches("[^.]+\\.[^.]+")) {
                throw columns.error(column, "names no column; write it as table.column");
            } else if (!type.matches("\\w[\\w .]*(\\([\\w ,']+\\))?[\\w ]*(\\[])?")) {
                throw columns.error(column, "is no data type; write one such as \"decimal(12,2)\", in quotes");
            }
            types.put(column.toLowerCase(Locale.ROOT), type);
        }
        return types;
    }
}
