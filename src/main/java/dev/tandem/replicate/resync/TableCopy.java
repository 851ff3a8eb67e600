package dev.tandem.replicate.resync;

import dev.tandem.model.TableShape;
import dev.tandem.state.CopyMode;

/**
 * One table in one round of copying.
 *
 * @param keepsOverwritten whether the target's rows that differ may be writes which the source never received
 */
record TableCopy(TableShape shape, CopyMode mode, boolean keepsOverwritten) {}
