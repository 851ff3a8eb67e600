@NullMarked
package dev.tandem.replicate.conflict;

import org.jspecify.annotations.NullMarked;
