@NullMarked
package dev.tandem.ddl.translate;

import org.jspecify.annotations.NullMarked;
