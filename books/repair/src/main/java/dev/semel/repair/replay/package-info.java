/** Reads stored events again, into the ledger, a topic or a handler. */
@NullMarked
package dev.semel.repair.replay;

import org.jspecify.annotations.NullMarked;
