package dev.tandem.cli;

import dev.tandem.model.DefaultRule;
import dev.tandem.model.TandemException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** How a verb reads a script. */
final class ScriptOptions {
    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "DDL_DEFAULT_NO_SPACE=0 or 1. Without it, defaults are read whole.")
    Map<String, String> parameters = new LinkedHashMap<>();

    Optional<DefaultRule> defaults() {
        parameters.keySet().stream()
                .filter(name -> !name.equalsIgnoreCase(DefaultRule.PARAMETER))
                .findFirst()
                .ifPresent(name -> {
                    throw TandemException.refused(
                            "BAD_USAGE", name + " is no parameter; the only one is " + DefaultRule.PARAMETER);
                });
        return parameters.values().stream().map(DefaultRule::of).findFirst();
    }
}
