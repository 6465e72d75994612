package dev.semel.sandbox;

/** An event as it was written at the time, and the payment that it is about. */
record SimulatedStripeEvent(String id, String type, long created, String body, StripePayment payment) {
    Webhook webhook() {
        return new Webhook(id, body);
    }
}
