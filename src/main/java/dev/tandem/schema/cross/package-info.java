@NullMarked
package dev.tandem.schema.cross;

import org.jspecify.annotations.NullMarked;
