@NullMarked
package dev.tandem.replicate.log;

import org.jspecify.annotations.NullMarked;
