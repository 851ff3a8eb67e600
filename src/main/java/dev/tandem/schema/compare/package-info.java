@NullMarked
package dev.tandem.schema.compare;

import org.jspecify.annotations.NullMarked;
