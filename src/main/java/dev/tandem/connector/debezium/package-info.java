@NullMarked
package dev.tandem.connector.debezium;

import org.jspecify.annotations.NullMarked;
