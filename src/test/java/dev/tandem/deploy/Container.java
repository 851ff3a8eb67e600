package dev.tandem.deploy;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The variables and arguments that a kubelet would give a pod's container. */
record Container(Map<String, String> environment, List<String> arguments) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

    /** {@code fields} are the pod's own, by their paths. */
    static Container of(JsonNode pod, Map<String, Map<String, String>> secrets, Map<String, String> fields) {
        JsonNode container = pod.at("/spec/containers/0");
        Map<String, String> environment = new HashMap<>();
        for (JsonNode source : container.path("envFrom")) {
            environment.putAll(secrets.get(source.at("/secretRef/name").asString()));
        }
        for (JsonNode variable : container.path("env")) {
            JsonNode secret = variable.at("/valueFrom/secretKeyRef");
            String value;
            if (variable.has("value")) {
                value = expand(variable.path("value").asString(), environment);
            } else if (secret.isObject()) {
                value = secrets.get(secret.path("name").asString())
                        .get(secret.path("key").asString());
            } else {
                value = fields.get(variable.at("/valueFrom/fieldRef/fieldPath").asString());
            }
            environment.put(variable.path("name").asString(), requireNonNull(value, variable::toString));
        }
        return new Container(
                environment,
                container
                        .path("args")
                        .valueStream()
                        .map(argument -> expand(argument.asString(), environment))
                        .toList());
    }

    /** A variable that is not set yet stays as it is written. */
    private static String expand(String text, Map<String, String> environment) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(environment.getOrDefault(found.group(1), found.group())));
    }
}
