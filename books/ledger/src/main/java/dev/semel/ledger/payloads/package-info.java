/** Fetches an event's payload from Kafka, and has its provider's adapter read it. */
@NullMarked
package dev.semel.ledger.payloads;

import org.jspecify.annotations.NullMarked;
