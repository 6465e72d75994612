/** The web console: a controller for each group of pages, and the sessions that guard them. */
@NullMarked
package dev.semel.console;

import org.jspecify.annotations.NullMarked;
