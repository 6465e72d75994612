/** Requests, events and refusals: the values that all providers share. */
@NullMarked
package dev.semel.providers;

import org.jspecify.annotations.NullMarked;
