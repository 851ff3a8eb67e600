package dev.tandem.spi;

import dev.tandem.model.Lines;
import java.util.List;

/** An unmet prerequisite, with what to do about it and, where SQL does it, the administrator's statements. */
public record Finding(String node, String code, String problem, String fix, List<String> sql) {
    @Override
    public String toString() {
        return code + ": " + text();
    }

    public String text() {
        return Lines.single(node + ": " + problem + "; " + fix);
    }
}
