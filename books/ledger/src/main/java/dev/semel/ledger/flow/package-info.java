/** Counts of what passed through the pipeline, for the console's charts. */
@NullMarked
package dev.semel.ledger.flow;

import org.jspecify.annotations.NullMarked;
