/** Tables and text for a terminal. */
@NullMarked
package dev.semel.cli.output;

import org.jspecify.annotations.NullMarked;
