/** Payment changes on their way to Kafka. */
@NullMarked
package dev.semel.ledger.outbox;

import org.jspecify.annotations.NullMarked;
