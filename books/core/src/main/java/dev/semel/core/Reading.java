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

    /** Not understood. The cause names fields, never their values. */
    record Unreadable(String cause) implements Reading {}
}
