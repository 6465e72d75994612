/** Keeps report lines, the differences found, and each run's results. */
@NullMarked
package dev.semel.reconciliation.store;

import org.jspecify.annotations.NullMarked;
