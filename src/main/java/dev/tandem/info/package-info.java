@NullMarked
package dev.tandem.info;

import org.jspecify.annotations.NullMarked;
