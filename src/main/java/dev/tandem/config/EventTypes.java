package dev.tandem.config;

import dev.tandem.model.DdlEvent;
import dev.tandem.model.ObjectKind;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.util.PatternMatchUtils;

/** Event types as the configuration names them: in any letter case, with {@code *} for any text. */
public record EventTypes(String pattern) {

    public static EventTypes of(String typed) {
        return new EventTypes(
                typed.strip().toUpperCase(Locale.ROOT).replaceAll("[ -]", "_").replaceFirst("^DEFAULT$", "*"));
    }

    public boolean matches(String type) {
        return PatternMatchUtils.simpleMatch(pattern, type);
    }

    /** A pattern that matches nothing is a mistake, which would leave events unguarded. */
    boolean isKnown() {
        return Stream.of(DdlEvent.Action.values())
                .anyMatch(action -> Stream.of(ObjectKind.values())
                        .filter(kind -> action != DdlEvent.Action.TRUNCATE || kind == ObjectKind.TABLE)
                        .anyMatch(kind -> matches(DdlEvent.type(action, kind))));
    }

    int precision() {
        return pattern.contains("*") ? pattern.replace("*", "").length() : Integer.MAX_VALUE;
    }
}
