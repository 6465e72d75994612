package dev.semel.sandbox;

import org.jspecify.annotations.Nullable;

/** Everything that one Stripe account can see. */
final class StripeAccount {
    final String id;
    final StripeListing<StripePayment> intents = new StripeListing<>("payment_intent", payment -> payment.created);
    final StripeListing<Part<StripePayment.Charge>> charges =
            new StripeListing<>("charge", charge -> charge.value().created());
    final StripeListing<Part<Transfer>> refunds = new StripeListing<>("refund", refund -> refund.value().created);
    final StripeListing<Part<StripeDispute>> disputes =
            new StripeListing<>("dispute", dispute -> dispute.value().created);
    final StripeListing<SimulatedStripeEvent> events = new StripeListing<>("event", SimulatedStripeEvent::created);
    private final World world;

    /** A charge, refund or dispute, with the payment that it belongs to. */
    record Part<T>(StripePayment payment, T value) {}

    StripeAccount(World world, String id) {
        this.world = world;
        this.id = id;
    }

    /** Stripe acting on an API call, which its events then name. */
    StripeLifecycle onRequest(Turn turn, @Nullable String requestId, String idempotencyKey) {
        return new StripeLifecycle(world.ids, world.clock, event -> publish(event, turn), requestId, idempotencyKey);
    }

    StripeLifecycle byItself(Turn turn) {
        return onRequest(turn, null, "");
    }

    private void publish(SimulatedStripeEvent event, Turn turn) {
        events.add(event.id(), event);
        indexLatestCharge(event.payment());
        world.webhooks.prepare(Gateway.STRIPE, event.webhook(), turn);
    }

    /** Every new charge is announced by an event, so none is missed here. */
    private void indexLatestCharge(StripePayment payment) {
        if (!payment.charges.isEmpty()
                && charges.find(payment.latestCharge().id()).isEmpty()) {
            charges.add(payment.latestCharge().id(), new Part<>(payment, payment.latestCharge()));
        }
    }
}
