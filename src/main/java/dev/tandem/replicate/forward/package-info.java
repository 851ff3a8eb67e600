@NullMarked
package dev.tandem.replicate.forward;

import org.jspecify.annotations.NullMarked;
