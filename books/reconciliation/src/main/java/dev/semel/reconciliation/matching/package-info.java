/** Pairs one payment's report lines with its movements in the ledger, and names what differs. No SQL. */
@NullMarked
package dev.semel.reconciliation.matching;

import org.jspecify.annotations.NullMarked;
