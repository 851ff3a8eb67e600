@NullMarked
package dev.tandem.ddl.resolve;

import org.jspecify.annotations.NullMarked;
