@NullMarked
package dev.tandem.replicate.resync;

import org.jspecify.annotations.NullMarked;
