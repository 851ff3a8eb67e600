package dev.tandem.compare;

import com.fasterxml.sort.DataReader;
import com.fasterxml.sort.DataWriter;
import dev.tandem.model.RowOutcome;
import dev.tandem.model.TandemException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows in a scratch file. */
final class Spool {
    private static final int BUFFER = 1 << 15;
    private static final List<RowOutcome> OUTCOMES = List.of(RowOutcome.values());

    private Spool() {}

    static TandemException failure(IOException cause) {
        return TandemException.temporary(
                "SCRATCH_FILE", "cannot use a scratch file (" + cause + "); make data-dir writable, and give it room");
    }

    static final class Out extends DataWriter<Match> implements AutoCloseable {
        private final DataOutputStream out;

        Out(OutputStream stream) {
            this.out = new DataOutputStream(new BufferedOutputStream(stream, BUFFER));
        }

        @Override
        public void writeEntry(Match row) throws IOException {
            out.write(OUTCOMES.indexOf(row.outcome()));
            write(row.key());
            write(row.source());
            write(row.target());
        }

        private void write(byte[] bytes) throws IOException {
            out.write(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
            out.write(bytes);
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }

    static final class In extends DataReader<Match> implements Matching.Rows, AutoCloseable {
        private final DataInputStream in;
        private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);

        In(InputStream stream) {
            this.in = new DataInputStream(new BufferedInputStream(stream, BUFFER));
        }

        @Override
        public @Nullable Match readNext() throws IOException {
            int outcome = in.read();
            return outcome < 0 ? null : new Match(OUTCOMES.get(outcome), read(), read(), read());
        }

        private byte[] read() throws IOException {
            in.readFully(length.array());
            byte[] bytes = length.getInt(0) == 0 ? Match.NONE : new byte[length.getInt(0)];
            in.readFully(bytes);
            return bytes;
        }

        @Override
        public @Nullable Match next() {
            try {
                return readNext();
            } catch (IOException e) {
                throw failure(e);
            }
        }

        @Override
        public int estimateSizeInBytes(Match row) {
            return row.weight();
        }

        @Override
        public void close() {
            try {
                in.close();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    /** Without a file, there are no rows. */
    static In open(@Nullable Path file) {
        try {
            return new In(file == null ? InputStream.nullInputStream() : Files.newInputStream(file));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    static void forEach(@Nullable Path file, Consumer<Match> action) {
        if (file != null) {
            try (In in = open(file)) {
                for (Match row = in.next(); row != null; row = in.next()) {
                    action.accept(row);
                }
            }
        }
    }
}
