@NullMarked
package dev.tandem.replicate.mapping;

import org.jspecify.annotations.NullMarked;
