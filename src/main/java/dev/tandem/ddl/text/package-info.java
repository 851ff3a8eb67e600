@NullMarked
package dev.tandem.ddl.text;

import org.jspecify.annotations.NullMarked;
