/** Brings payments and journal entries that an earlier version wrote into line with their facts. */
@NullMarked
package dev.semel.repair.mend;

import org.jspecify.annotations.NullMarked;
