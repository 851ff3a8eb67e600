@NullMarked
package dev.tandem.pipeline;

import org.jspecify.annotations.NullMarked;
