@NullMarked
package dev.tandem.copy;

import org.jspecify.annotations.NullMarked;
