package dev.tandem.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.support.TwoDatabases;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @Test
    void theTourEndsWithBothNodesAlike() {
        new Demo(nodes.east(), nodes.west(), nodes.tandem()).tour();
        assertThat(nodes.east().run("SELECT price, colour, stock FROM product WHERE name = 'kettle'"))
                .isEqualTo("35.00|red|10");
        nodes.assertSame();
    }
}
