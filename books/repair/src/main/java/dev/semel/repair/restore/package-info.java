/** Holding API writes after a restore or a skipped range, and lifting the hold. */
@NullMarked
package dev.semel.repair.restore;

import org.jspecify.annotations.NullMarked;
