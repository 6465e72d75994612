package dev.semel.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an event means for the books. */
public sealed interface Reading {

    /**
     * Facts about one payment.
     *
     * @param at when it happened, by the provider
     * @param providerAmount the provider's own integer, where its minor unit is not ISO's
     */
    record AboutPayment(
            Subject subject,
            List<Fact> facts,
            Instant at,
            @Nullable Long providerAmount) implements Reading {}

    /** An invoice belongs to a subscription, so the invoice's payments are its renewals. */
    record AboutInvoice(String invoiceId, String subscriptionId) implements Reading {}

    /** Understood, and of no concern to the books. */
    record Ignored(String reason) implements Reading {}

    /** It lacks its amounts, and the source's API can supply them. */
    record Incomplete() implements Reading {}

    /** Its type is not among those that the provider's adapter lists, so it is counted. */
    record UnknownType() implements Reading {}

    /**
     * It cannot be booked, and opens a case. The cause names fields, never their values.
     *
     * @param understood whether the event was read in full, and moves money that has no place in the books
     */
    record Unreadable(String cause, boolean understood) implements Reading {
        public Unreadable(String cause) {
            this(cause, false);
        }
    }
}
