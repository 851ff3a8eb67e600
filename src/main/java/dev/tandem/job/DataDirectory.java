package dev.tandem.job;

import dev.tandem.model.TandemException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The files through which a daemon and its clients find each other. */
public final class DataDirectory {
    private static final int TOKEN_BYTES = 32;

    private final Path directory;
    private final Path token;
    private final Path address;

    public DataDirectory(Path directory) {
        this.directory = directory;
        this.token = directory.resolve("api-token");
        this.address = directory.resolve("api-address");
    }

    /** Makes the directory this process's own until the lock is released, and gives it a new token. */
    public FileLock claim() {
        try {
            Files.createDirectories(directory);
            FileLock lock = FileChannel.open(
                            directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                    .tryLock();
            if (lock == null) {
                throw TandemException.refused(
                        "DATA_DIR_IN_USE",
                        "another daemon is using " + directory + "; stop it, or give this one its own data-dir");
            }
            Files.deleteIfExists(address);
            // A new one each time: after a crash, a client may have sent the old one to whoever has the port now.
            byte[] secret = new byte[TOKEN_BYTES];
            new SecureRandom().nextBytes(secret);
            replace(token, HexFormat.of().formatHex(secret));
            return lock;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** A temporary file is readable by its owner alone. */
    private void replace(Path file, String text) throws IOException {
        Files.move(
                Files.writeString(Files.createTempFile(directory, "api", ".new"), text + "\n"),
                file,
                StandardCopyOption.ATOMIC_MOVE);
    }

    public void announce(URI api) {
        try {
            replace(address, api.toString());
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Where the last daemon listened, if there has been one. */
    public Optional<URI> address() {
        return read(address).map(URI::create);
    }

    public String token() {
        return read(token).orElse("");
    }

    private Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).strip());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private TandemException unusable(IOException cause) {
        return TandemException.refused(
                "DATA_DIR",
                "cannot use " + directory + " (" + cause + "); run as the user who owns it, or change data-dir");
    }

    @Override
    public String toString() {
        return directory.toString();
    }
}
