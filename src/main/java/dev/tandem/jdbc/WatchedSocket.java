package dev.tandem.jdbc;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** Knows since when it has been waiting for its peer without a byte passing. */
final class WatchedSocket extends Socket {
    static final long NOT_WAITING = Long.MAX_VALUE;

    /** A large write shows its progress piece by piece. */
    private static final int PIECE = 32 << 10;

    private static final long ORIGIN = System.nanoTime();

    private volatile long readingSince = NOT_WAITING;
    private volatile long writingSince = NOT_WAITING;

    static long now() {
        return System.nanoTime() - ORIGIN;
    }

    long waitingSince() {
        return Math.min(readingSince, writingSince);
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            /** A read that times out does not end the wait: a replication stream polls that way. */
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (readingSince == NOT_WAITING) {
                    readingSince = now();
                }
                int count = in.read(bytes, offset, length);
                readingSince = NOT_WAITING;
                return count;
            }
        };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int done = 0; done < length; done += PIECE) {
                    writingSince = now();
                    out.write(bytes, offset + done, Math.min(PIECE, length - done));
                }
                writingSince = NOT_WAITING;
            }
        };
    }
}
