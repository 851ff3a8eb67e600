package dev.tandem.model;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How far the default of a column that Oracle or SQL Server adds or modifies is read. */
public enum DefaultRule {
    WHOLE_EXPRESSION(""),
    PARENTHESES_ONLY("0"),
    UP_TO_SPACE("1");

    public static final String PARAMETER = "DDL_DEFAULT_NO_SPACE";

    private final String value;

    DefaultRule(String value) {
        this.value = value;
    }

    /** The parameter's value, which is empty if it is not set. */
    public String value() {
        return value;
    }

    public static Optional<DefaultRule> parse(String value) {
        return Stream.of(values())
                .filter(rule -> rule.value.equals(value.strip()))
                .findFirst();
    }

    public static DefaultRule of(String value) {
        return parse(value)
                .orElseThrow(() -> TandemException.refused("BAD_REQUEST", PARAMETER + " must be 0 or 1, or not set"));
    }

    /** The rule that the environment sets, if it does. */
    public static Optional<DefaultRule> in(Map<String, String> environment) {
        return Optional.ofNullable(environment.get(PARAMETER))
                .filter(value -> !value.isBlank())
                .map(DefaultRule::of);
    }
}
