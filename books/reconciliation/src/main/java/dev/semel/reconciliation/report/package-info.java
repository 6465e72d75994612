/** Opens a settlement report, and finds whose it is. */
@NullMarked
package dev.semel.reconciliation.report;

import org.jspecify.annotations.NullMarked;
