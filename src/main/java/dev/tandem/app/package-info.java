@NullMarked
package dev.tandem.app;

import org.jspecify.annotations.NullMarked;
