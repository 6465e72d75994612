/** Who may call which route. */
@NullMarked
package dev.semel.web.access;

import org.jspecify.annotations.NullMarked;
