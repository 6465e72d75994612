/** The reconcile job, accepting a report's line, and a payment's settlement history. */
@NullMarked
package dev.semel.reconciliation;

import org.jspecify.annotations.NullMarked;
