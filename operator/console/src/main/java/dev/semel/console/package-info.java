/** The web console's pages. */
@NullMarked
package dev.semel.console;

import org.jspecify.annotations.NullMarked;
