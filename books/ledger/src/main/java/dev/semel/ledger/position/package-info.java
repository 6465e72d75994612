/** How far the ledger has read each Kafka partition. */
@NullMarked
package dev.semel.ledger.position;

import org.jspecify.annotations.NullMarked;
