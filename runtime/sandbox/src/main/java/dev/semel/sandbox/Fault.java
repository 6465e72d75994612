package dev.semel.sandbox;

import java.util.EnumSet;
import java.util.Set;

/** Something that a provider or the network does wrong. */
public enum Fault {
    /** A write takes effect, then the connection closes without a reply. */
    LOST_REPLY,
    /** The connection closes before the call has any effect. */
    LOST_REQUEST,
    /** A write answers 500 and still takes effect: at Stripe later, while its key goes on replaying the 500. */
    ERROR_THEN_SUCCESS,
    /** A write answers 500 and never takes effect. Stripe's key goes on replaying the 500; Adyen's stays free. */
    ERROR_WITHOUT_EFFECT,
    /** The call takes effect at once, but its reply is delayed and its key is in flight until then. */
    SLOW_REPLY,
    /** No effect and no reply, until the connection closes much later. */
    HANG,
    /** 429, without effect. */
    RATE_LIMITED,
    /** A write is told that its key is in flight, as if a copy had overtaken it. That copy takes effect later. */
    IN_FLIGHT_CONFLICT,
    /**
     * A repeated key is forgotten however young it is, so the write runs again. This breaks the provider's promise, and
     * no client that resends can be safe from it.
     */
    EXPIRED_KEY,
    /** A new PaymentIntent stays out of search results for an hour. */
    SEARCH_LAG,
    /** A write's webhooks are posted, and answered, before its reply is sent. */
    WEBHOOK_EARLY,
    /** A webhook is held back, so that later ones overtake it. */
    WEBHOOK_LATE,
    /** A webhook is delivered twice. */
    WEBHOOK_DOUBLED,
    /** A webhook is not sent, unless {@link Webhooks#resendLost()} is called. */
    WEBHOOK_LOST,
    /** A refund is pending before it succeeds. */
    REFUND_PENDING,
    /** A refund succeeds and later fails. */
    REFUND_FAILS_LATER,
    /** An Adyen capture succeeds and later fails, unless a refund has been made by then. */
    CAPTURE_FAILS_LATER,
    /** A write takes effect and its reply is lost. Every resend is refused with a 4xx, and the webhooks come late. */
    RESEND_REFUSED,
    /** A write takes effect, and its reply is padded to a gibibyte. */
    HUGE_REPLY,
    /** The account does not take the payment method, and nothing is debited. Adyen answers 500 with code 905. */
    METHOD_NOT_CONFIGURED,
    /** The provider takes half of a new payment's amount, and says so. */
    OTHER_AMOUNT,
    /** The provider takes a new payment in another currency, and says so. */
    OTHER_CURRENCY,
    /** A payment needs 3-D Secure, and the shopper later fails it. */
    AUTHENTICATION_FAILS,
    /** A payment needs 3-D Secure, and waits for the shopper until it is cancelled. */
    AUTHENTICATION_ABANDONED,
    /** A payment needs 3-D Secure, and the provider later closes it. Until then Adyen refuses to cancel it. */
    AUTHENTICATION_EXPIRES,
    /** The reply says that a payment was declined. The card is debited later all the same, and a webhook says so. */
    WEBHOOK_CONTRADICTS;

    /** The everyday faults, which a correct client gets through by repeating its request. */
    public static Set<Fault> survivable() {
        Set<Fault> faults = EnumSet.range(LOST_REPLY, CAPTURE_FAILS_LATER);
        faults.remove(EXPIRED_KEY);
        return faults;
    }
}
