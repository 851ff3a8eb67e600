@NullMarked
package dev.tandem.connector.postgres;

import org.jspecify.annotations.NullMarked;
