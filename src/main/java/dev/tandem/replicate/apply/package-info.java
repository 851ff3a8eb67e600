@NullMarked
package dev.tandem.replicate.apply;

import org.jspecify.annotations.NullMarked;
