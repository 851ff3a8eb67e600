@NullMarked
package dev.tandem.schema;

import org.jspecify.annotations.NullMarked;
