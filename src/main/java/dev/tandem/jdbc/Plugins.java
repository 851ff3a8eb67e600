package dev.tandem.jdbc;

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

/** Loads the jars of a plug-in folder. */
public final class Plugins {
    /** A driver registers itself for good, so a job that starts again must not load it again. */
    private static final Map<List<Object>, ClassLoader> LOADED = new ConcurrentHashMap<>();

    private Plugins() {}

    /** Behind Tandem's own classes, which they may build on. */
    public static ClassLoader load(String node, @Nullable Path folder) {
        return load(node, folder, Plugins.class.getClassLoader());
    }

    /** With the JDK alone, for a driver that brings its own versions of libraries. */
    static ClassLoader apart(String node, @Nullable Path folder) {
        return load(node, folder, ClassLoader.getPlatformClassLoader());
    }

    private static ClassLoader load(String node, @Nullable Path folder, ClassLoader parent) {
        if (folder == null) {
            return parent;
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
                    List.of(jars, parent), key -> new URLClassLoader(addresses.toArray(URL[]::new), parent));
        } catch (IOException | UncheckedIOException e) {
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "the plugin-dir of node " + node + " is no folder that can be read; create " + folder);
        }
    }
}
