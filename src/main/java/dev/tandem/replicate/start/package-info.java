@NullMarked
package dev.tandem.replicate.start;

import org.jspecify.annotations.NullMarked;
