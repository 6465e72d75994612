package dev.semel.sandbox;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drop-in's sessions. Each attempt in one is a payment of its own, and no call closes one. */
final class AdyenSessions {

    private static final Duration USUAL_LIFETIME = Duration.ofHours(1);
    private static final Duration LONGEST_LIFETIME = Duration.ofHours(24);

    private record Session(
            Gateway gateway,
            SimulatedPayment.Terms terms,
            String returnUrl,
            Instant expiresAt,
            List<AdyenPayment> attempts) {}

    private final World world;
    private final Map<String, Session> byData = new HashMap<>();

    AdyenSessions(World world) {
        this.world = world;
    }

    Work create(AdyenCall call) {
        SimulatedPayment.Terms terms = call.terms();
        String reference = call.required("reference", "130");
        Session session =
                new Session(call.gateway, terms, call.required("returnUrl", "14_030"), expiry(call), new ArrayList<>());
        return turn -> {
            String data = "Ab02b4c0!" + world.ids.stripe("session");
            byData.put(data, session);
            return SandboxResponse.of(
                    201,
                    SandboxJson.object()
                            .put("id", "CS" + world.ids.adyen())
                            .put("sessionData", data)
                            .put("expiresAt", session.expiresAt().toString())
                            .put("merchantAccount", terms.account())
                            .put("reference", reference)
                            .put("returnUrl", session.returnUrl())
                            .set("amount", call.amount().json()));
        };
    }

    private Instant expiry(AdyenCall call) {
        Instant now = world.clock.instant();
        try {
            Instant asked = call.body.has("expiresAt")
                    ? OffsetDateTime.parse(call.body.path("expiresAt").asText()).toInstant()
                    : now.plus(USUAL_LIFETIME);
            if (asked.isAfter(now.plus(LONGEST_LIFETIME))) {
                throw AdyenCall.invalid("702", "A session lasts at most 24 hours.");
            }
            return asked;
        } catch (DateTimeParseException e) {
            throw AdyenCall.invalid("702", "expiresAt is not an ISO 8601 time.");
        }
    }

    /** The shopper's latest attempt. A session that is paid, or waits for a bank, takes no new one. Empty for an unknown session. */
    Optional<AdyenPayment> pay(String sessionData, TestCard card, Turn turn) {
        Session session = byData.get(sessionData);
        if (session == null) {
            return Optional.empty();
        }
        for (AdyenPayment earlier : session.attempts()) {
            if (!earlier.holds.isEmpty() || earlier.status == AdyenPayment.Status.RECEIVED) {
                return Optional.of(earlier);
            }
        }
        if (!world.clock.instant().isBefore(session.expiresAt())) {
            throw new Rejection(SandboxResponse.message(422, "The session has expired."));
        }
        AdyenLifecycle adyen = world.adyen(session.gateway(), turn);
        session.attempts().stream()
                .filter(earlier -> earlier.status == AdyenPayment.Status.AWAITING_SHOPPER)
                .forEach(adyen::closeOffer);
        AdyenPayment payment = adyen.create(session.gateway(), session.terms().takenBy(session.gateway(), turn));
        payment.card = card.in(turn);
        payment.returnUrl = session.returnUrl();
        session.attempts().add(payment);
        world.books.add(payment);
        AdyenPayments.putToBank(world, payment, turn);
        return Optional.of(payment);
    }
}
