package dev.tandem.replicate.log;

import static java.util.Objects.requireNonNull;

import dev.tandem.model.Transaction;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.TreeMap;

/** Transactions in log order. What does not fit the memory budget waits in scratch files. */
public final class Backlog implements AutoCloseable {
    private static final long PAGE_WEIGHT = 2 << 20;

    private final Path directory;
    private final long budget;
    private final ScratchSpace space;
    private final NavigableMap<Long, Page> sealed = new TreeMap<>();
    private Page open = new Page(0);
    private long inMemory;

    public Backlog(Path directory, long budget) {
        this(directory, budget, new ScratchSpace(Long.MAX_VALUE));
    }

    public Backlog(Path directory, long budget, ScratchSpace space) {
        this.space = space;
        this.directory = directory;
        this.budget = budget;
    }

    public synchronized void append(Transaction piece) {
        inMemory += open.add(piece);
        if (open.weight() >= PAGE_WEIGHT) {
            // The newest page is the one that will be needed last.
            if (inMemory > budget) {
                open.spill(directory);
                space.add(open.fileSize());
                inMemory -= open.weight();
            }
            sealed.put(open.number(), open);
            open = new Page(open.number() + 1);
        }
    }

    /** Whether the next page would go to a scratch file, for which the job's budget has no room. */
    synchronized boolean isFull() {
        return inMemory > budget - PAGE_WEIGHT && space.isFull();
    }

    /** The pieces above one position and up to another, which must have been appended already. */
    public Iterable<Transaction> between(long after, long upTo) {
        return () -> new Cursor(after, upTo);
    }

    public synchronized void discardUpTo(long position) {
        while (!sealed.isEmpty() && sealed.firstEntry().getValue().lastPosition() <= position) {
            Page page = requireNonNull(sealed.pollFirstEntry()).getValue();
            inMemory -= page.isSpilled() ? 0 : page.weight();
            page.delete();
            space.add(-page.fileSize());
        }
    }

    @Override
    public void close() {
        discardUpTo(Long.MAX_VALUE);
    }

    private final class Cursor implements Iterator<Transaction> {
        private final long after;
        private final long upTo;
        private long nextPage;
        private boolean lastPage;
        private List<Transaction> pieces = List.of();
        private int index;

        Cursor(long after, long upTo) {
            this.after = after;
            this.upTo = upTo;
            this.lastPage = upTo <= after;
        }

        @Override
        public boolean hasNext() {
            while (index == pieces.size() && !lastPage) {
                turnPage();
            }
            return index < pieces.size() && pieces.get(index).position() <= upTo;
        }

        private void turnPage() {
            synchronized (Backlog.this) {
                Page page = sealed.tailMap(nextPage, true).values().stream()
                        .filter(full -> full.lastPosition() > after)
                        .findFirst()
                        .orElse(open);
                nextPage = page.number() + 1;
                lastPage = page.number() == open.number();
                pieces = page.piecesAfter(after);
                index = 0;
            }
        }

        @Override
        public Transaction next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return pieces.get(index++);
        }
    }
}
