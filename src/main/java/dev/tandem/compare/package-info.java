@NullMarked
package dev.tandem.compare;

import org.jspecify.annotations.NullMarked;
