/** Books captures, refunds and chargebacks: the only code that writes payments and the journal. */
@NullMarked
package dev.semel.ledger.booking;

import org.jspecify.annotations.NullMarked;
