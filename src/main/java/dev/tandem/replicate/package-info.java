@NullMarked
package dev.tandem.replicate;

import org.jspecify.annotations.NullMarked;
