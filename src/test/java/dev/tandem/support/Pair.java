package dev.tandem.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A fresh database of any engine on each side, and a Tandem for them. */
public record Pair(Store east, Store west, Tandem tandem) implements AutoCloseable {
    public static Pair create(Engine east, Engine west) {
        return new Pair(east.create(true), west.create(false), new Tandem());
    }

    public List<Store> both() {
        return List.of(east, west);
    }

    public Tandem start(String... jobLines) {
        tandem.configure(east, west, List.of(jobLines)).start().catchUp();
        return tandem;
    }

    public void assertSameRows() {
        if (east instanceof Database one && west instanceof Database other) {
            new TwoDatabases(one, other, tandem).assertSameRows();
        } else {
            Contents.assertSameRows(east, west, tandem::log);
        }
    }

    /** Between like servers the definitions are equal as those print them; between others, the columns and keys are. */
    public void assertSameSchema() {
        if (east instanceof Database one && west instanceof Database other) {
            new TwoDatabases(one, other, tandem).assertSameSchema();
        } else if (east instanceof MySqlDatabase one
                && west instanceof MySqlDatabase other
                && east.engine() == west.engine()) {
            List<String> onEast = one.schema();
            List<String> onWest = other.schema();
            assertThat(onWest.stream().filter(line -> !onEast.contains(line)))
                    .as(() -> "only on west, in the place of "
                            + onEast.stream()
                                    .filter(line -> !onWest.contains(line))
                                    .toList())
                    .isEmpty();
            assertThat(onWest).isEqualTo(onEast);
        } else {
            Set<String> onEast = Contents.structure(east);
            Set<String> onWest = Contents.structure(west);
            assertThat(Stream.concat(
                            onEast.stream()
                                    .filter(line -> !onWest.contains(line))
                                    .map("east: "::concat),
                            onWest.stream()
                                    .filter(line -> !onEast.contains(line))
                                    .map("west: "::concat)))
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        tandem.close();
        east.close();
        west.close();
    }
}
