@NullMarked
package dev.tandem.spi;

import org.jspecify.annotations.NullMarked;
