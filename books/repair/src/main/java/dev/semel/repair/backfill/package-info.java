/** Fetches missing events from a provider's own list. */
@NullMarked
package dev.semel.repair.backfill;

import org.jspecify.annotations.NullMarked;
