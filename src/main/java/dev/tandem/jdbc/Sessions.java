package dev.tandem.jdbc;

import java.util.List;

/** How an engine tells about its sessions, and ends them. */
public interface Sessions {
    /** A name for the link's session that no other will have, even after a restart of the server. */
    String name(Link link);

    /** False if the session is gone, or is itself waiting for its client. */
    boolean isWorking(Link asking, String session);

    /** Ends those of the sessions that are still there. */
    void end(Link link, List<String> sessions);
}
