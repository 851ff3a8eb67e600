package dev.tandem.deploy;

import dev.tandem.support.Command;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The tools of these tests, each installed at its first use. */
enum Program {
    HELM("helm", "scripts/conda-bin", "helm"),
    KUBECTL("kubectl", "scripts/conda-bin", "cluster"),
    ETCD("etcd", "scripts/conda-bin", "cluster"),
    API_SERVER("kube-apiserver", "scripts/conda-bin", "cluster"),
    CONTROLLERS("kube-controller-manager", "scripts/conda-bin", "cluster"),
    COMPOSE("docker-compose", "scripts/conda-bin", "compose"),
    PROMTOOL("promtool", "scripts/promtool-bin", "");

    private static final Map<Program, String> PATHS = new ConcurrentHashMap<>();

    private final String file;
    private final String installer;
    private final String argument;

    Program(String file, String installer, String argument) {
        this.file = file;
        this.installer = installer;
        this.argument = argument;
    }

    ProcessBuilder with(List<String> arguments) {
        String path = PATHS.computeIfAbsent(
                this,
                program -> Command.run(List.of(installer, argument)).orThrow().strip() + "/" + file);
        return new ProcessBuilder(
                Stream.concat(Stream.of(path), arguments.stream()).toList());
    }

    Command.Result run(String... arguments) {
        return Command.run(with(List.of(arguments)), "");
    }
}
