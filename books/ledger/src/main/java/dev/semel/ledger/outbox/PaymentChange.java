package dev.semel.ledger.outbox;

import dev.semel.ledger.events.Cause;
import dev.semel.ledger.query.PaymentView;
import org.jspecify.annotations.Nullable;

/**
 * A new version of a payment.
 *
 * @param before null for its first version
 * @param eventId the evidence that brought it
 */
public record PaymentChange(@Nullable PaymentView before, PaymentView after, Cause cause, String eventId) {}
