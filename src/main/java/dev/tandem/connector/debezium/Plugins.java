package dev.tandem.connector.debezium;

import dev.tandem.model.TandemException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads the jars of a plug-in folder, behind Tandem's own classes. */
final class Plugins {
    /** A driver registers itself for good, so a job that starts again must not load it again. */
    private static final Map<List<Path>, ClassLoader> LOADED = new ConcurrentHashMap<>();

    private Plugins() {}

    static ClassLoader load(String node, @Nullable Path folder) {
        if (folder == null) {
            return Plugins.class.getClassLoader();
        }
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> jars = files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
            List<URL> addresses = new ArrayList<>();
            for (Path jar : jars) {
                addresses.add(jar.toUri().toURL());
            }
            return LOADED.computeIfAbsent(
                    jars, key -> new URLClassLoader(addresses.toArray(URL[]::new), Plugins.class.getClassLoader()));
        } catch (IOException | UncheckedIOException e) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "nodes." + node + ".plugin-dir is no folder that can be read; create " + folder);
        }
    }
}
