package dev.tandem.cli;

import dev.tandem.config.AdHoc;
import dev.tandem.config.NodeSettings;
import dev.tandem.config.SettingsFile;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Connector;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import tools.jackson.databind.json.JsonMapper;

/** Writes a first configuration. */
@Command(
        name = "init",
        description = "Write a configuration file with one job between two databases.",
        footer = {
            "",
            "Example:",
            "  tandem init --source postgres://tandem@db1/shop --target mysql://tandem@db2/shop --bidirectional",
            "",
            "Passwords are read from TANDEM_SOURCE_PASSWORD and TANDEM_TARGET_PASSWORD whenever the file is used."
        })
final class InitCommand implements Callable<Integer> {
    record Written(String file, String job, List<String> variables) {}

    @ParentCommand
    TandemCommand root;

    @Option(
            names = "--source",
            required = true,
            paramLabel = "URL",
            description = "The database that the first copy comes from.")
    String source;

    @Option(names = "--target", required = true, paramLabel = "URL", description = "The other one.")
    String target;

    @Option(names = "--bidirectional", description = "Both take writes.")
    boolean bidirectional;

    @Option(names = "--job", paramLabel = "NAME", description = "Default: main")
    String job = "main";

    @Override
    public Integer call() {
        if (!SettingsFile.NAME.matcher(job).matches()) {
            throw TandemException.refused(
                    "BAD_USAGE", "--job is not a usable name; use up to 40 letters, digits, '-' and '_'");
        }
        List<String> variables = new ArrayList<>();
        String text = """
                # docs/configuration.md describes every key.
                data-dir: ${TANDEM_DATA_DIR:-./data}
                http:
                  address: ${TANDEM_HTTP_ADDRESS:-127.0.0.1}
                  port: ${TANDEM_HTTP_PORT:-8080}

                nodes:
                %s%s
                jobs:
                  %s:
                    source: source # the first copy runs from here
                    target: target
                    bidirectional: %s
                """.formatted(
                node("source", source, variables), node("target", target, variables), quoted(job), bidirectional);
        Path file = root.configurationFile();
        write(file, text);
        root.print(
                new Written(file.toString(), job, variables),
                List.of(
                        "Wrote " + file + ", with the job " + job + ".",
                        (variables.isEmpty()
                                        ? "Next"
                                        : "Put the passwords into " + String.join(" and ", variables) + ". Then")
                                + " run 'tandem check' and 'tandem run'."));
        return TandemCommand.CLEAN;
    }

    private String node(String name, String typed, List<String> variables) {
        NodeSettings node = AdHoc.node(name, typed, Map.of());
        if (Connector.own(node).isEmpty()) {
            throw TandemException.refused(
                    "BAD_USAGE",
                    "--" + name + " must be a URL such as postgres://user@host/database or mysql://user@host/database");
        }
        // This refuses a URL that the driver cannot read, without connecting.
        Connector.of(node).open(node, AdHoc.job(node, node, Map.of())).close();
        String variable = "TANDEM_" + name.toUpperCase(Locale.ROOT);
        if (node.password() == null) {
            variables.add(variable + "_PASSWORD");
        }
        String user = root.node(name, typed).user();
        return "  " + name + ":\n    url: " + quoted(node.url()) + "\n"
                + (user == null ? "" : "    user: " + quoted(user) + "\n")
                + "    password: "
                + (node.password() == null ? "\"${" + variable + "_PASSWORD:-}\"" : quoted(node.password())) + "\n";
    }

    /** A JSON string is a YAML one. */
    private static String quoted(String text) {
        return JsonMapper.shared().writeValueAsString(text.replace("${", "$${"));
    }

    /** A URL may have brought a password, so the file is its owner's alone. */
    private static void write(Path file, String text) {
        try {
            Files.writeString(
                    Files.createFile(
                            file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
                    text);
        } catch (FileAlreadyExistsException e) {
            throw TandemException.refused(
                    "FILE_EXISTS", file + " is there already; remove it, or name another with -c");
        } catch (IOException e) {
            throw TandemException.refused(
                    "BAD_USAGE", "cannot write " + file + " (" + e + "); name another place with -c");
        }
    }
}
