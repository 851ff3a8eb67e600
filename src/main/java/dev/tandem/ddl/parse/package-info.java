@NullMarked
package dev.tandem.ddl.parse;

import org.jspecify.annotations.NullMarked;
