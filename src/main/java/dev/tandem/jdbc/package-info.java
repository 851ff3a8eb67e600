@NullMarked
package dev.tandem.jdbc;

import org.jspecify.annotations.NullMarked;
