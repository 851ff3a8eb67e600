@NullMarked
package dev.tandem.connector.mysql;

import org.jspecify.annotations.NullMarked;
