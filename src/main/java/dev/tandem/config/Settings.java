package dev.tandem.config;

import dev.tandem.model.TandemException;
import java.nio.file.Path;
import java.util.Map;

/** The validated contents of tandem.yml. */
public record Settings(
        Path dataDir,
        Http http,
        RepositorySettings repository,
        Map<String, NodeSettings> nodes,
        Map<String, JobSettings> jobs) {
    public record Http(String address, int port) {}

    public JobSettings job(String name) {
        JobSettings job = jobs.get(name);
        if (job == null) {
            throw TandemException.refused(
                    "UNKNOWN_JOB", "there is no job named " + name + "; the jobs are " + jobs.keySet());
        }
        return job;
    }
}
