package dev.tandem.state;

/** A position in a node's log, with the latest commit time up to it, in microseconds. */
public record Mark(long position, long time) {
    public Mark min(Mark other) {
        return other.position < position ? other : this;
    }

    public Mark max(Mark other) {
        return other.position > position ? other : this;
    }
}
