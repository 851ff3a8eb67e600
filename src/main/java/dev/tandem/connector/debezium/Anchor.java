package dev.tandem.connector.debezium;

/**
 * A heartbeat at which reading can go on. A connector may deliver again some of what lies before its offset, so it is started
 * at the heartbeat before, and everything up to this one is passed over. If this one does not come, the log has a gap.
 *
 * @param tick counts the job's heartbeats
 * @param offset the connector's, at the heartbeat before
 * @param history the connector's schema history as of that offset
 */
record Anchor(long position, long tick, String sender, String offset, String history) {
    static Anchor parse(String token) {
        String[] parts = token.split(" ", 5);
        return new Anchor(Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts[2], parts[4], parts[3]);
    }

    String token() {
        return position + " " + tick + " " + sender + " " + history + " " + offset;
    }
}
