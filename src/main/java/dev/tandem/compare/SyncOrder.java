package dev.tandem.compare;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a sync is to do beyond comparing.
 *
 * @param fromSource whether the source's rows win, or else the target's
 * @param script where its statements are written
 */
public record SyncOrder(
        boolean fromSource, boolean execute, @Nullable Path script) {}
