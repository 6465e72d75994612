/** Settlement lines against the ledger. */
@NullMarked
package dev.semel.reconciliation;

import org.jspecify.annotations.NullMarked;
