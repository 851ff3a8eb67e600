package dev.tandem.campaign;

import static java.lang.Long.parseLong;

import dev.tandem.campaign.Findings.Rule;
import dev.tandem.campaign.Ledger.Commit;
import dev.tandem.campaign.Ledger.Key;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Judges the nodes by the application's ledgers, once the job has caught up. It uses none of Tandem's code. */
final class Oracle {
    private final Map<Side, Application> applications;
    private final Findings findings;
    private final Map<Key, Map<Side, KeyHistory>> histories = new HashMap<>();
    /** The number of lines of each committed transaction. */
    private final Map<Long, Long> committed = new HashMap<>();

    private long conflicts;
    private long inDoubt;

    Oracle(Map<Side, Application> applications, Findings findings) {
        this.applications = applications;
        this.findings = findings;
    }

    void judge() {
        compareNodes();
        applications.forEach(this::readLedger);
        for (Side side : Side.values()) {
            requireEachOnce(side, "SELECT tx, total FROM receipt");
            requireEachOnce(side, "SELECT tx, count(*) FROM line GROUP BY tx");
            requireDdl(side);
            readRows(side);
            readConflicts(side);
        }
        histories.values().forEach(both -> both.forEach((side, own) -> own.judge(both.get(side.other()), findings)));
    }

    long conflicts() {
        return conflicts;
    }

    long inDoubt() {
        return inDoubt;
    }

    private Outcome on(Side side) {
        return new Outcome(applications.get(side).node());
    }

    private KeyHistory history(Key key, Side side) {
        return histories
                .computeIfAbsent(key, unknown -> {
                    Map<Side, KeyHistory> both = new EnumMap<>(Side.class);
                    applications.keySet().forEach(each -> both.put(each, new KeyHistory(key, each)));
                    return both;
                })
                .get(side);
    }

    private void compareNodes() {
        requireEqual("the name", Outcome::names);
        requireEqual("the table", outcome -> outcome.columns().entrySet());
        Map<String, Set<String>> onWest = on(Side.WEST).columns();
        on(Side.EAST).columns().forEach((table, columns) -> {
            if (columns.equals(onWest.get(table))) {
                String query = "SELECT " + String.join(", ", columns) + " FROM " + table;
                requireEqual(table + " " + columns, outcome -> new HashSet<>(outcome.rows(query)));
            }
        });
    }

    private void requireEqual(String what, Function<Outcome, Set<?>> reader) {
        Map<Side, Set<?>> read = new EnumMap<>(Side.class);
        applications.keySet().forEach(side -> read.put(side, reader.apply(on(side))));
        read.forEach((side, items) -> items.stream()
                .filter(item -> !read.get(side.other()).contains(item))
                .forEach(item -> findings.add(Rule.EQUAL_NODES, "only " + side + " has " + what + " " + item)));
    }

    /** A commit that got no answer has happened if its own node has the receipt. */
    private void readLedger(Side side, Application application) {
        Map<Long, Long> receipts = numbers(side, "SELECT tx, total FROM receipt");
        for (Commit commit : application.ledger().commits()) {
            inDoubt += commit.confirmed ? 0 : 1;
            if (commit.confirmed || receipts.containsKey(commit.number)) {
                committed.put(commit.number, (long) commit.lines);
                commit.writes.forEach(write -> history(write.key(), side).wrote(commit, write));
            }
        }
    }

    private Map<Long, Long> numbers(Side side, String query) {
        Map<Long, Long> numbers = new HashMap<>();
        on(side).rows(query).forEach(row -> numbers.put(parseLong(row.get(0)), parseLong(row.get(1))));
        return numbers;
    }

    private void requireEachOnce(Side side, String query) {
        Map<Long, Long> found = numbers(side, query);
        Set<Long> transactions = new HashSet<>(found.keySet());
        transactions.addAll(committed.keySet());
        for (long number : transactions) {
            long has = found.getOrDefault(number, 0L);
            long due = committed.getOrDefault(number, 0L);
            if (has != due) {
                findings.add(
                        has < due ? Rule.NO_WRITE_LOST : Rule.NO_WRITE_INVENTED,
                        "%s has %d for transaction %d of %s, not %d, in: %s"
                                .formatted(side, has, number, Side.of(number), due, query));
            }
        }
    }

    private void requireDdl(Side side) {
        Set<String> names = on(side).names();
        for (Application application : applications.values()) {
            application.reshaper().expected().forEach((name, exists) -> {
                if (names.contains(name) != exists) {
                    findings.add(Rule.NO_WRITE_LOST, side + (exists ? " lacks " : " still has ") + name);
                }
            });
        }
    }

    private void readRows(Side side) {
        for (String table : Writer.CONTESTED) {
            numbers(side, "SELECT id, version FROM " + table)
                    .forEach((id, version) ->
                            history(new Key(table, id.intValue()), side).endsAs(version));
        }
    }

    private void readConflicts(Side side) {
        for (List<String> record : on(side).rows(
                        "SELECT table_name, operation, lost_row, written_at, state, reason FROM tandem.conflict")) {
            conflicts++;
            String table = record.get(0).replaceFirst(".*\\.", "");
            if (!Writer.CONTESTED.contains(table) || !record.get(4).equals("lost")) {
                findings.add(Rule.NO_WRITE_INVENTED, side + " has a conflict that no write explains: " + record);
                continue;
            }
            JsonNode row = JsonMapper.shared().readTree(record.get(2));
            history(new Key(table, Integer.parseInt(row.path("id").asString())), side.other())
                    .lost(
                            record.get(1).equals("DELETE")
                                    ? Ledger.ABSENT
                                    : parseLong(row.path("version").asString()),
                            parseLong(record.get(3)));
        }
    }
}
