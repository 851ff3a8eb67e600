package dev.tandem.connector.postgres;

import dev.tandem.jdbc.Link;
import dev.tandem.model.TandemException;

/** Decides whether the server may drop the job's own rows from the log, and notices when that has stopped being safe. */
final class EchoFilter {
    private final String node;
    private final Origins origins;
    private final Link control;
    private volatile boolean metAnother;
    private volatile boolean on;

    EchoFilter(String node, Origins origins, Link control) {
        this.node = node;
        this.origins = origins;
        this.control = control;
    }

    /** Call once the reader has passed a heartbeat: from then on, each second's heartbeat has looked for other origins. */
    boolean tryTurnOn() {
        on = !metAnother && control.one(Boolean.class, "SELECT " + origins.ours() + " AND NOT " + origins.another());
        return on;
    }

    void sawAnother(boolean another) {
        metAnother |= another;
        if (metAnother && on) {
            throw TandemException.temporary(
                    "NEW_ORIGIN",
                    node
                            + ": a replication origin has appeared whose writes the log left out; the job reads that stretch again");
        }
    }

    /** Throws if what has been read so far may lack another origin's writes. */
    void requireWhole() {
        if (on) {
            sawAnother(control.one(Boolean.class, "SELECT " + origins.another()));
        }
    }
}
