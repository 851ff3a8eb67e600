@NullMarked
package dev.tandem.repository;

import org.jspecify.annotations.NullMarked;
