package dev.tandem.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that every verb takes, before or after its name. */
final class CommonOptions {
    static final Path DEFAULT_FILE = Path.of("tandem.yml");

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The configuration file. Default: tandem.yml")
    Path file = DEFAULT_FILE;

    @Option(
            names = "--server",
            paramLabel = "URL",
            scope = CommandLine.ScopeType.INHERIT,
            description =
                    "Ask this daemon, with the token in TANDEM_TOKEN. Default: TANDEM_SERVER, or else the daemon of the configuration file")
    @Nullable
    String server;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "With --server: read the token from here.")
    @Nullable
    Path tokenFile;

    @Option(names = "--json", scope = CommandLine.ScopeType.INHERIT, description = "Print the result as JSON.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;
}
