package dev.tandem.jdbc;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The connections to one node, which can all be cut from any thread. */
public final class Links {
    private final Set<Link> open = new HashSet<>();
    private final List<Runnable> cuts = new ArrayList<>();
    private boolean closed;
    private volatile Consumer<Link> admission = link -> {};

    /** Each connection that is opened from now on has to pass this. */
    public void admitBy(Consumer<Link> check) {
        admission = check;
    }

    public Link admit(Link link) {
        admission.accept(link);
        return link;
    }

    public synchronized Link track(Link link) {
        open.removeIf(Link::isClosed);
        open.add(link);
        if (closed) {
            link.abort();
        }
        return link;
    }

    public synchronized void onCut(Runnable cut) {
        cuts.add(cut);
        if (closed) {
            cut.run();
        }
    }

    public synchronized void cutAll() {
        closed = true;
        cuts.forEach(Runnable::run);
        open.forEach(Link::abort);
        open.clear();
    }
}
