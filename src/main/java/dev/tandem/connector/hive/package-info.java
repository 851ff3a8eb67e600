@NullMarked
package dev.tandem.connector.hive;

import org.jspecify.annotations.NullMarked;
