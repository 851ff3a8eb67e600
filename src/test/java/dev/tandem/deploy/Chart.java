package dev.tandem.deploy;

import dev.tandem.support.Command;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The chart, rendered as release {@code prod} in namespace {@code data}. */
record Chart(String manifests) {
    static final String FOLDER = "helm/tandem";
    static final String LEAST = "--values=src/test/resources/deploy/least.yaml";
    static final String MOST = "--values=src/test/resources/deploy/most.yaml";
    static final String NAME = "prod-tandem";

    static Command.Result template(String... options) {
        List<String> arguments = new ArrayList<>(List.of("template", "prod", FOLDER, "--namespace=data", LEAST));
        arguments.addAll(List.of(options));
        return Command.run(Program.HELM.with(arguments), "");
    }

    static Chart with(String... options) {
        return new Chart(template(options).orThrow());
    }

    JsonNode object(String kind, String name) {
        return Documents.all(manifests).stream()
                .filter(object -> object.path("kind").asString().equals(kind)
                        && object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + kind + " " + name));
    }

    String configuration() {
        return object("ConfigMap", NAME).at("/data/tandem.yml").asString();
    }

    JsonNode daemonPod() {
        return object("StatefulSet", NAME).at("/spec/template");
    }

    JsonNode sharePod(String name) {
        return object("CronJob", NAME + "-" + name).at("/spec/jobTemplate/spec/template");
    }
}
