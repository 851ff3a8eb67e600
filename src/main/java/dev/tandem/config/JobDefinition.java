package dev.tandem.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.model.TandemException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * A job that is not in tandem.yml, as the repository keeps it. Its variables are filled in each time that it is read.
 *
 * @param origin what errors call it
 * @param yaml the job's keys, or {@code jobs} with this job among them
 */
public record JobDefinition(String name, String origin, String yaml) {
    public static final int MOST_BYTES = 3 << 20;

    /** A file as a user gives it. Without a name, the job has the one that the file gives it, or else the file's. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Given(@Nullable String name, String file, byte[] content) {
        public boolean isEmpty() {
            return content.length == 0;
        }

        public static Given read(@Nullable String name, String file, InputStream in) throws IOException {
            byte[] content = in.readNBytes(MOST_BYTES + 1);
            if (content.length > MOST_BYTES) {
                throw TandemException.refused(
                        "BAD_CONFIGURATION", file + " is larger than 3 MB; name tables by patterns");
            }
            return new Given(name, file, content);
        }
    }

    static JobDefinition of(Given given, Map<String, String> environment, Consumer<String> unhonoured) {
        String stem = given.file().replaceFirst("\\.\\w+$", "");
        if (new String(given.content(), ISO_8859_1).matches("(?s)[\\x00\\s\\xbb\\xbf\\xef\\xfe\\xff]*+<(?!<).*")) {
            DataMoverJob job = new DataMoverJob(given.file(), given.content(), unhonoured);
            DumperOptions style = new DumperOptions();
            style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
            style.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
            return new JobDefinition(
                    requireNonNullElse(given.name(), job.name().orElse(stem)),
                    given.file(),
                    new Yaml(style).dump(job.settings()));
        }
        Section root = new Section(
                given.file(),
                "",
                YamlText.compose(new ByteArrayInputStream(given.content()), given.file()),
                environment);
        Set<String> listed = jobsIn(root).map(Section::keys).orElse(Set.of());
        if (listed.size() > 1 && given.name() == null) {
            throw root.error("jobs", "has several jobs; name one of " + listed + " before -f");
        }
        String own = listed.stream()
                .findFirst()
                .or(() -> root.keys().stream()
                        .filter("name"::equalsIgnoreCase)
                        .findFirst()
                        .flatMap(root::text))
                .orElse(stem);
        return new JobDefinition(
                requireNonNullElse(given.name(), own.strip()), given.file(), YamlText.decode(given.content()));
    }

    private static Optional<Section> jobsIn(Section root) {
        return root.keys().stream().anyMatch("jobs"::equalsIgnoreCase)
                ? Optional.of(root.allowing("jobs").section("jobs"))
                : Optional.empty();
    }

    Section section(Map<String, String> environment) {
        Section root = new Section(
                origin, "", YamlText.compose(new ByteArrayInputStream(yaml.getBytes(UTF_8)), origin), environment);
        return jobsIn(root)
                .map(jobs -> {
                    if (jobs.keys().size() != 1 && !jobs.keys().contains(name)) {
                        throw root.error("jobs", "has no job " + name + "; name one of " + jobs.keys());
                    }
                    return jobs.section(
                            jobs.keys().contains(name)
                                    ? name
                                    : jobs.keys().iterator().next());
                })
                .orElse(root);
    }
}
