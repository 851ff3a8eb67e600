package dev.tandem.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A fresh database on each shared server, and a Tandem for them. */
public record TwoDatabases(Database east, Database west, Tandem tandem) implements AutoCloseable {
    public static TwoDatabases create() {
        return new TwoDatabases(Database.create(Servers.EAST), Database.create(Servers.WEST), new Tandem());
    }

    public List<Database> both() {
        return List.of(east, west);
    }

    public Tandem startTwoWay() {
        tandem.twoWay(east, west).start().catchUp();
        return tandem;
    }

    public void assertSameRows() {
        assertThat(west.rows()).as(tandem::log).isEqualTo(east.rows());
    }

    public void assertSame() {
        assertSameSchema();
        assertSameRows();
    }

    void assertSameSchema() {
        List<String> onEast = east.schema().lines().toList();
        List<String> onWest = west.schema().lines().toList();
        assertThat(onEast.stream().filter(line -> !onWest.contains(line)))
                .as("only on east")
                .isEmpty();
        assertThat(onWest).isEqualTo(onEast);
    }

    @Override
    public void close() {
        tandem.close();
        east.close();
        west.close();
    }
}
