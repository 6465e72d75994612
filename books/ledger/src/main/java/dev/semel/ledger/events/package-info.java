/** Stored events, and the facts that were read from them. */
@NullMarked
package dev.semel.ledger.events;

import org.jspecify.annotations.NullMarked;
