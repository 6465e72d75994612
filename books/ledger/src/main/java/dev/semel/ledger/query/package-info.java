/** Reads payments, their history, balances and the journal. It writes nothing. */
@NullMarked
package dev.semel.ledger.query;

import org.jspecify.annotations.NullMarked;
