package dev.tandem.config;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** The validated contents of tandem.yml. {@code again} reads the file as it is then. */
public record Settings(
        Path dataDir,
        HttpSettings http,
        RepositorySettings repository,
        Map<String, NodeSettings> nodes,
        Map<String, JobSettings> jobs,
        JobReader reader,
        Supplier<Settings> again) {}
