package dev.tandem.compare;

import com.fasterxml.sort.DataReader;
import com.fasterxml.sort.DataReaderFactory;
import com.fasterxml.sort.DataWriter;
import com.fasterxml.sort.DataWriterFactory;
import com.fasterxml.sort.IterableSorterException;
import com.fasterxml.sort.IteratingSorter;
import com.fasterxml.sort.SortConfig;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sorts one side's rows by their keys: in memory, and on disk beyond that. */
final class ClientSort implements AutoCloseable {
    private final IteratingSorter<Match> sorter;

    ClientSort(long memory, Supplier<Path> files) {
        this.sorter = new IteratingSorter<>(
                new SortConfig()
                        .withMaxMemoryUsage(memory)
                        .withTempFileProvider(() -> files.get().toFile()),
                new DataReaderFactory<>() {
                    @Override
                    public DataReader<Match> constructReader(InputStream in) {
                        return new Spool.In(in);
                    }
                },
                new DataWriterFactory<>() {
                    @Override
                    public DataWriter<Match> constructWriter(OutputStream out) {
                        return new Spool.Out(out);
                    }
                },
                Match::byKey);
    }

    Matching.Rows of(Matching.Rows rows) {
        Iterator<Match> sorted;
        try {
            sorted = sorter.sort(new DataReader<>() {
                private boolean ended;

                /** The sorter asks once more after the end, which a driver would refuse. */
                @Override
                public @Nullable Match readNext() {
                    Match row = ended ? null : rows.next();
                    ended = row == null;
                    return row;
                }

                @Override
                public int estimateSizeInBytes(Match row) {
                    return row.weight();
                }

                @Override
                public void close() {
                    // The rows belong to a connection, which outlives them.
                }
            });
        } catch (IOException e) {
            throw Spool.failure(e);
        }
        return () -> {
            try {
                return sorted.hasNext() ? sorted.next() : null;
            } catch (IterableSorterException e) {
                throw Spool.failure(new IOException(e.getMessage(), e));
            }
        };
    }

    @Override
    public void close() {
        sorter.close();
    }
}
