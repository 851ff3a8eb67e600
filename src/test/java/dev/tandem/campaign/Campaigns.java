package dev.tandem.campaign;

import dev.tandem.support.Engine;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The program behind {@code scripts/campaign}: KILLS CHANGES SEED PAIRS. */
public final class Campaigns {
    private Campaigns() {}

    public static void main(String[] arguments) {
        List<List<Engine>> pairs = Stream.of(arguments[3].split(","))
                .map(pair -> Stream.of(pair.split("-", 2))
                        .map(name -> Engine.named(name).get(0))
                        .toList())
                .toList();
        int kills = (Integer.parseInt(arguments[0]) + pairs.size() - 1) / pairs.size();
        long changes = (Long.parseLong(arguments[1]) + pairs.size() - 1) / pairs.size();
        long seed = Long.parseLong(arguments[2]);
        Figures total = new Figures();
        int failed = 0;
        for (int i = 0; i < pairs.size(); i++) {
            String pair = pairs.get(i).get(0) + "-" + pairs.get(i).get(1);
            System.out.printf("scripts/campaign %d %d %d %s%n", kills, changes, seed + i, pair);
            try {
                Campaign.Result result = new Campaign(kills, changes, seed + i)
                        .run(pairs.get(i).get(0), pairs.get(i).get(1));
                total.add(result.figures());
                failed += result.problems().isEmpty() ? 0 : 1;
                System.out.printf(
                        "  %s: %s; logs in %s%n",
                        result.problems().isEmpty() ? "passed" : "FAILED", result.figures(), result.logs());
                result.problems().forEach(problem -> System.out.println("  " + problem));
            } catch (IOException | RuntimeException | AssertionError e) {
                failed++;
                System.out.println("  FAILED to set up or clear away: " + e);
            }
        }
        System.out.printf("Total: %s; %d of %d pairs failed%n", total, failed, pairs.size());
        System.exit(failed == 0 ? 0 : 1);
    }
}
