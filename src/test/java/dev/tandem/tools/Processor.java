package dev.tandem.tools;

import dev.tandem.support.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The processor time that a process and all its children have used, as Linux counts it. */
record Processor(long pid) {
    private static final double TICKS_A_SECOND = 100;

    static Processor of(Database node) {
        return new Processor(node.number("SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)"));
    }

    double seconds() {
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        return Stream.concat(Stream.of(process), process.descendants())
                        .mapToLong(Processor::ticks)
                        .sum()
                / TICKS_A_SECOND;
    }

    /** Its own, and that of the children that have ended. */
    private static long ticks(ProcessHandle process) {
        return Stream.of(read(process.pid(), "stat")
                        .replaceFirst("(?s).*\\) ", "")
                        .split(" ", -1))
                .skip(11)
                .limit(4)
                .mapToLong(Long::parseLong)
                .sum();
    }

    long residentMegabytes() {
        return Long.parseLong(read(pid, "status").replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024;
    }

    private static String read(long pid, String file) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(pid), file));
        } catch (IOException e) {
            // It has just ended, and its parent has its time.
            return "";
        }
    }
}
