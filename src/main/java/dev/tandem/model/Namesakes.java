package dev.tandem.model;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Pairs things by name. Letter case only counts where it tells two apart. */
public final class Namesakes {
    private Namesakes() {}

    public static <T> Map<T, T> of(List<T> ours, List<T> theirs, Function<T, String> name) {
        Map<T, T> pairs = new HashMap<>();
        List<T> left = theirs;
        for (UnaryOperator<String> folding :
                List.<UnaryOperator<String>>of(UnaryOperator.identity(), text -> text.toLowerCase(Locale.ROOT))) {
            Map<String, T> free = new HashMap<>();
            left.forEach(item -> free.putIfAbsent(folding.apply(name.apply(item)), item));
            ours.forEach(item -> pairs.computeIfAbsent(item, key -> free.remove(folding.apply(name.apply(item)))));
            left = List.copyOf(free.values());
        }
        return pairs;
    }
}
