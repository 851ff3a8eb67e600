package dev.tandem.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A place in an event's bytes. */
final class Packet {
    final byte[] bytes;
    final int end;
    int at;

    Packet(byte[] bytes, int at, int end) {
        this.bytes = bytes;
        this.at = at;
        this.end = end;
    }

    boolean hasMore() {
        return at < end;
    }

    int next() {
        return bytes[at++] & 0xff;
    }

    /** Least significant byte first. */
    long number(int length) {
        at += length;
        return little(bytes, at - length, length);
    }

    static long little(byte[] bytes, int at, int length) {
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << Byte.SIZE | (bytes[at + i] & 0xff);
        }
        return value;
    }

    static long big(byte[] bytes, int at, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << Byte.SIZE | (bytes[at + i] & 0xff);
        }
        return value;
    }

    /** A number whose first byte says how long it is. */
    int packed() {
        int first = next();
        return first < 251 ? first : (int) number(first == 252 ? 2 : first == 253 ? 3 : 8);
    }

    Packet part(int length) {
        at += length;
        return new Packet(bytes, at - length, at);
    }

    byte[] take(int length) {
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    String text(int length) {
        at += length;
        return new String(bytes, at - length, length, UTF_8);
    }

    /** The rest, which MariaDB has compressed behind a header that holds its length. */
    Packet inflated() throws IOException {
        at += 1 + (bytes[at] & 7);
        try (InputStream in = new java.util.zip.InflaterInputStream(new ByteArrayInputStream(bytes, at, end - at))) {
            byte[] plain = in.readAllBytes();
            return new Packet(plain, 0, plain.length);
        }
    }
}
