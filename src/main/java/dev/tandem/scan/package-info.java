@NullMarked
package dev.tandem.scan;

import org.jspecify.annotations.NullMarked;
