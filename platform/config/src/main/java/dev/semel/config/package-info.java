/** Reads and checks the configuration file. */
@NullMarked
package dev.semel.config;

import org.jspecify.annotations.NullMarked;
