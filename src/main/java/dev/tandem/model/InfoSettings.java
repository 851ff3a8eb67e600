package dev.tandem.model;

import java.util.Locale;
import java.util.Set;

/**
 * How a job writes its info file.
 *
 * @param keep how many rotated files stay
 * @param groups those whose entries go into the file
 */
public record InfoSettings(boolean json, long maxBytes, int keep, Set<Group> groups) {
    public static final InfoSettings DEFAULT = new InfoSettings(false, 10 << 20, 5, Set.of(Group.values()));

    public enum Group {
        GENERAL("General information"),
        DDL("DDL events"),
        COPY("Copy"),
        CONFLICTS("Conflicts"),
        COMPARE("Compare");

        private final String title;

        Group(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
