package dev.tandem.config;

import dev.tandem.model.DefaultRule;
import dev.tandem.model.InfoSettings;
import dev.tandem.model.TandemException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the parts of tandem.yml that are about DDL events and the info file. */
final class DdlSections {
    /** All of the daemon's environment that an exit gets unasked, since the rest may hold the nodes' passwords. */
    private static final List<String> INHERITED = List.of("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR");

    private final Path directory;
    private final Map<String, String> environment;

    DdlSections(Path directory, Map<String, String> environment) {
        this.directory = directory;
        this.environment = environment;
    }

    DdlSettings ddl(Section root, Section job) {
        Section policy = job.section("ddl-policy");
        Map<EventTypes, DdlSettings.Policy> policies = new HashMap<>();
        for (String key : policy.keys()) {
            policy.required(key);
            if (policies.put(
                            types(policy, key, key),
                            policy.constant(key, DdlSettings.Policy.values()).orElseThrow())
                    != null) {
                throw policy.error(key, "is given twice; remove one");
            }
        }
        List<Section> exits = job.sections("exits");
        return new DdlSettings(
                Map.copyOf(policies),
                IntStream.range(0, exits.size())
                        .mapToObj(i -> exit(exits.get(i), i + 1))
                        .toList(),
                job.flag("suppress-errors", root.flag("suppress-errors", true)),
                new TableSelection(
                        Stream.concat(
                                        DdlSettings.HISTORY_TABLES.stream(),
                                        SettingsFile.patterns(job, "history-tables").stream())
                                .toList(),
                        List.of()),
                DefaultRule.in(environment).orElse(defaults(job, defaults(root))));
    }

    private static EventTypes types(Section section, String key, String typed) {
        EventTypes types = EventTypes.of(typed);
        if (!types.isKnown()) {
            throw section.error(key, "names no type of event; write one such as DROP_TABLE, ADD_COLUMN or \"DROP_*\"");
        }
        return types;
    }

    static DefaultRule defaults(Section root) {
        return defaults(root, DefaultRule.WHOLE_EXPRESSION);
    }

    private static DefaultRule defaults(Section section, DefaultRule fallback) {
        String key = DefaultRule.PARAMETER.toLowerCase(Locale.ROOT);
        return section.section("parameters").allowing(key).parsed(key, fallback, DefaultRule::parse, "0 or 1");
    }

    private DdlSettings.Exit exit(Section exit, int number) {
        exit.allowing("command", "env", "url", "token", "events", "timeout");
        if (exit.keys().contains("command") == exit.keys().contains("url")) {
            throw exit.error("command", "or url must be given, and only one of them");
        }
        DdlSettings.Endpoint endpoint = exit.keys().contains("url") ? webhook(exit) : program(exit);
        List<EventTypes> events = exit.texts("events").stream()
                .map(typed -> types(exit, "events", typed))
                .toList();
        return new DdlSettings.Exit(
                "exit " + number + " (" + endpoint + ")",
                endpoint,
                events.isEmpty() ? List.of(EventTypes.of("*")) : events,
                exit.duration("timeout", Duration.ofSeconds(10)));
    }

    private DdlSettings.Program program(Section exit) {
        exit.allowing("command", "env", "events", "timeout");
        List<String> command = new ArrayList<>(exit.texts("command"));
        if (command.isEmpty()
                || (command.size() == 1
                        && command.get(0).contains(" ")
                        && !Files.exists(directory.resolve(command.get(0))))) {
            throw exit.error("command", "is not run by a shell; write it as a list, such as [./review.sh, --strict]");
        }
        command.set(
                0,
                command.get(0).contains("/")
                        ? directory.resolve(command.get(0)).normalize().toString()
                        : command.get(0));
        Map<String, String> variables = new HashMap<>(environment);
        variables.keySet().retainAll(INHERITED);
        Section given = exit.section("env");
        given.keys().forEach(name -> variables.put(name, given.text(name).orElse("")));
        return new DdlSettings.Program(List.copyOf(command), directory, Map.copyOf(variables));
    }

    private static DdlSettings.Webhook webhook(Section exit) {
        exit.allowing("url", "token", "events", "timeout");
        Optional<String> token = exit.text("token").map(String::strip);
        if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
            throw exit.error("token", "must be printable ASCII without spaces");
        }
        TandemException unusable =
                exit.error("url", "must be an http or https URL without a user; give a secret as token");
        try {
            URI url = new URI(exit.required("url").strip());
            if (url.getHost() == null
                    || url.getUserInfo() != null
                    || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                throw unusable;
            }
            return new DdlSettings.Webhook(url, token.orElse(null));
        } catch (URISyntaxException e) {
            throw unusable;
        }
    }

    static InfoSettings info(Section parent, InfoSettings fallback) {
        Section info = parent.section("info").allowing("format", "max-size", "keep", "groups");
        Section groups = info.section("groups")
                .allowing(Stream.of(InfoSettings.Group.values())
                        .map(InfoSettings.Group::key)
                        .toArray(String[]::new));
        return new InfoSettings(
                info.choice("format", fallback.json(), Map.of("text", false, "json", true)),
                info.size("max-size", fallback.maxBytes()),
                info.number("keep", fallback.keep(), 1, 1000),
                Stream.of(InfoSettings.Group.values())
                        .filter(group ->
                                groups.flag(group.key(), fallback.groups().contains(group)))
                        .collect(Collectors.toUnmodifiableSet()));
    }
}
