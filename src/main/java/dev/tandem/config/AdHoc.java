package dev.tandem.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.model.TandemException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A compare job that is made of two nodes on the command line. */
public final class AdHoc {
    public static final String NAME = "ad-hoc";

    private static final Pattern URL =
            Pattern.compile("(?is)(postgres|postgresql|mysql|mariadb)://(?:([^:/@]*)(?::(.*))?@)?([^@]*)");

    private AdHoc() {}

    public static boolean isUrl(String text) {
        return text.contains(":");
    }

    /** {@code name} is source or target. What the URL leaves out may be in TANDEM_SOURCE_USER, TANDEM_SOURCE_PASSWORD and so on. */
    public static NodeSettings node(String name, String url, Map<String, String> environment) {
        String variable = "TANDEM_" + name.toUpperCase(Locale.ROOT);
        String user = environment.get(variable + "_USER");
        String password = environment.get(variable + "_PASSWORD");
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            return new NodeSettings(name, url.strip(), user, password);
        }
        return new NodeSettings(
                name,
                "jdbc:" + parts.group(1).toLowerCase(Locale.ROOT).replaceFirst("^postgres$", "postgresql") + "://"
                        + parts.group(4),
                parts.group(2) == null ? user : decoded(name, parts.group(2)),
                parts.group(3) == null ? password : decoded(name, parts.group(3)));
    }

    private static String decoded(String name, String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw TandemException.refused(
                    "BAD_USAGE", "--" + name + " has a lone % in its user or password; write it as %25");
        }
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
