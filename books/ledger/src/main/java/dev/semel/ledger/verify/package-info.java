/** Checks payments, the journal and the balances against the facts and against each other. */
@NullMarked
package dev.semel.ledger.verify;

import org.jspecify.annotations.NullMarked;
