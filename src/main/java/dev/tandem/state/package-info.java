@NullMarked
package dev.tandem.state;

import org.jspecify.annotations.NullMarked;
