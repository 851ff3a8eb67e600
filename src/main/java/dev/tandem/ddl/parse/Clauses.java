package dev.tandem.ddl.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tandem.ddl.text.Tokens;
import dev.tandem.ddl.text.Words;
import dev.tandem.model.Attribute;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The clauses that need no code of their own. Each dialect lists them in a file, whose format common.clauses explains. */
final class Clauses {
    /** Where in a statement a clause can stand. */
    enum Place {
        /** Between CREATE and the kind of object. */
        MODIFIER,
        /** Between a new table's name and its columns. */
        HEAD,
        TABLE,
        COLUMN,
        /** Behind a constraint. */
        KEY,
        INDEX,
        /** Between a view's name and its query. */
        VIEW,
        SEQUENCE,
        DROP,
        ALTER_TABLE,
        ALTER_COLUMN,
        ALTER_INDEX,
        /** Among the actions of ALTER TABLE, without being one. */
        HINT
    }

    private record Rule(ClausePattern pattern, Attribute attribute, boolean clears, String constant) {}

    private static final Set<Attribute> LISTS = Set.of(Attribute.PHYSICAL, Attribute.CLAUSES, Attribute.HINTS);
    private static final Map<Dialect, Clauses> LOADED = new ConcurrentHashMap<>();

    private final Map<Place, Map<String, List<Rule>>> byFirstWord = new EnumMap<>(Place.class);

    private Clauses(Dialect dialect) {
        List<Place> places = List.of();
        for (String line : (resource(dialect.label()) + resource("common"))
                .lines()
                .map(String::strip)
                .toList()) {
            if (line.endsWith(":") && !line.startsWith("#")) {
                places = Words.of(line.replace(":", "").toUpperCase(Locale.ROOT)).stream()
                        .map(Place::valueOf)
                        .toList();
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                add(places, line);
            }
        }
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Clauses.class.getResourceAsStream("/ddl/" + name + ".clauses"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(List<Place> places, String line) {
        String[] sides = line.split(" +-> ", 2);
        String[] effect = (sides.length > 1 ? sides[1] : "PHYSICAL").split(" ", 2);
        Rule rule = new Rule(
                ClausePattern.parse(sides[0]),
                Attribute.valueOf(effect[0].replace("!", "")),
                effect[0].startsWith("!"),
                effect.length > 1 ? effect[1] : "");
        for (Place place : places) {
            rule.pattern()
                    .firstWords()
                    .forEach(word -> byFirstWord
                            .computeIfAbsent(place, key -> new HashMap<>())
                            .computeIfAbsent(word, key -> new ArrayList<>())
                            .add(rule));
        }
    }

    private static List<Rule> candidates(Tokens in, Place place) {
        return LOADED.computeIfAbsent(in.dialect(), Clauses::new)
                .byFirstWord
                .getOrDefault(place, Map.of())
                .getOrDefault(in.peek().key(), List.of());
    }

    static boolean comesNext(Tokens in, Place place) {
        int start = in.place();
        boolean found = accept(in, place, new Draft(ObjectKind.TABLE, ""));
        in.moveTo(start);
        return found;
    }

    /** Reads as many clauses as there are; false if there is none. */
    static boolean acceptAll(Tokens in, Place place, Draft draft) {
        boolean any = false;
        while (accept(in, place, draft)) {
            any = true;
        }
        return any;
    }

    /** Reads the longest clause that fits. */
    static boolean accept(Tokens in, Place place, Draft draft) {
        int start = in.place();
        int end = start;
        Rule best = null;
        String argument = "";
        for (Rule rule : candidates(in, place)) {
            String found = rule.pattern().match(in);
            if (found != null && in.place() > end) {
                best = rule;
                argument = found;
                end = in.place();
            }
            in.moveTo(start);
        }
        if (best == null) {
            return false;
        }
        in.moveTo(end);
        if (LISTS.contains(best.attribute())) {
            draft.add(best.attribute(), in.textFrom(start));
        } else if (best.clears()) {
            draft.clear(best.attribute());
        } else {
            draft.set(
                    best.attribute(),
                    switch (best.constant()) {
                        case "" -> argument;
                        case "*" -> in.textFrom(start);
                        case "BY*" -> in.textFrom(start + 2);
                        case "''" -> "";
                        default -> best.constant();
                    });
        }
        return true;
    }
}
