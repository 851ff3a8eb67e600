package dev.tandem.config;

import dev.tandem.model.TandemException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A compare job that is made of two nodes on the command line. */
public final class AdHoc {
    public static final String NAME = "ad-hoc";

    private AdHoc() {}

    public static boolean isUrl(String text) {
        return text.contains(":");
    }

    /** {@code name} is source or target. What the URL leaves out may be in TANDEM_SOURCE_USER, TANDEM_SOURCE_PASSWORD and so on. */
    public static NodeSettings node(String name, String url, Map<String, String> environment) {
        String variable = "TANDEM_" + name.toUpperCase(Locale.ROOT);
        DatabaseUrl parsed =
                DatabaseUrl.of(url, problem -> TandemException.refused("BAD_USAGE", "--" + name + " " + problem));
        return new NodeSettings(
                name,
                parsed.jdbc(),
                parsed.user() != null ? parsed.user() : environment.get(variable + "_USER"),
                parsed.password() != null ? parsed.password() : environment.get(variable + "_PASSWORD"));
    }

    /** {@code renames} gives the names that tables have on the target. */
    public static JobSettings job(NodeSettings source, NodeSettings target, Map<String, String> renames) {
        Map<String, Object> objects = new HashMap<>();
        renames.forEach((table, name) -> objects.put(table, Map.of("rename", name)));
        Section empty = Section.ofRequest("");
        return new JobReader(empty, new DdlSections(Path.of(""), Map.of()), Map.of(), Map.of())
                .read(
                        NAME,
                        Section.ofRequest(new org.yaml.snakeyaml.Yaml().dump(Map.of("objects", objects))),
                        JobSettings.Kind.COMPARE,
                        source,
                        target);
    }
}
