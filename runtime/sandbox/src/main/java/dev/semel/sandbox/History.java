package dev.semel.sandbox;

import java.util.List;

/** One payment's webhooks in their true order, with the outcome that they add up to and the money that it moved. */
public record History(Gateway gateway, String story, Paid paid, List<Webhook> webhooks, List<Settled> settled) {
    public History {
        webhooks = List.copyOf(webhooks);
        settled = List.copyOf(settled);
    }
}
