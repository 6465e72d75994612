package dev.semel.api.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.testing.Http;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Adyen's Checkout API. It has no look-up, only acknowledges a modification, and keeps a key for seven days. */
final class ModelAdyen extends ModelProvider {
    private record Session(JsonNode request, long expiresAt) {}

    private final boolean manualCapture;
    private final Map<String, Session> sessions = new HashMap<>();

    ModelAdyen(SeededWorld time, boolean manualCapture, Consumer<String> webhooks) {
        super(time, 7 * SeededWorld.DAY, webhooks);
        this.manualCapture = manualCapture;
    }

    @Override
    Http execute(String path, String body, String key) {
        JsonNode request = Json.read(body, JsonNode.class);
        if (path.endsWith("/payments")) {
            return pay(request, key);
        }
        if (path.endsWith("/sessions")) {
            return beginSession(request, key);
        }
        if (path.endsWith("/payments/details")) {
            return finishStep(request.at("/details/redirectResult").asText());
        }
        String[] parts = path.split("/", -1);
        boolean byReference = request.has("paymentReference");
        Charge charge = byReference
                ? find(candidate -> candidate.reference.equals(
                        request.path("paymentReference").asText()))
                : find(candidate -> candidate.id.equals(parts[parts.length - 2]));
        if (charge == null) {
            return problem(422, "167", "validation");
        }
        String psp = nextId("MOD000000");
        String reference = request.path("reference").asText();
        long amount = amountOf(key, request.at("/amount/value").asLong());
        String code = switch (parts[parts.length - 1]) {
            case "captures" -> "CAPTURE";
            case "refunds" -> "REFUND";
            default -> byReference ? "TECHNICAL_CANCEL" : "CANCELLATION";
        };
        unreported.add(key);
        time.after(aWhile(), () -> {
            // Adyen documents a cancellation by reference only for an authorised payment, so it may refuse one.
            boolean success = !(byReference && time.strikes(FaultKind.REFUSED_4XX)) && modify(charge, code, amount);
            if (success) {
                tookEffect(key);
            }
            unreported.remove(key);
            notify(
                    code,
                    psp,
                    byReference && !success ? "" : charge.id,
                    reference,
                    amount == 0 ? charge.amount : amount,
                    charge.currency,
                    success);
        });
        return new Http(
                201,
                json("{'pspReference':'" + psp + "','status':'received','reference':'" + reference + "'"
                        + (amount == 0 ? "" : "," + amount(amount, charge.currency)) + "}"));
    }

    private boolean modify(Charge charge, String code, long amount) {
        if (code.equals("REFUND")) {
            boolean paid = canRefund(charge, amount) && time.chance(0.9);
            if (paid) {
                charge.refunded += amount;
                moves.add(new Move(time.now(), charge.currency, -amount));
            }
            return paid;
        }
        if (code.equals("CAPTURE")) {
            boolean taken = charge.phase == Phase.HELD && amount <= charge.amount && time.chance(0.9);
            if (taken) {
                capture(charge, amount);
                charge.phase = Phase.CAPTURED;
            }
            return taken;
        }
        boolean stopped = charge.phase == Phase.HELD || charge.phase == Phase.CHALLENGED;
        if (stopped) {
            charge.phase = Phase.CANCELLED;
            unreported.remove(charge.operation);
        }
        return stopped;
    }

    /** No webhook tells of a session, and no call closes one. */
    private Http beginSession(JsonNode request, String key) {
        long expiresAt = time.now() + SeededWorld.HOUR;
        sessions.put(key, new Session(request, expiresAt));
        unreported.add(key);
        return new Http(
                201,
                json("{'id':'" + nextId("CS") + "','sessionData':'secret','expiresAt':'"
                        + Instant.ofEpochMilli(expiresAt) + "'}"));
    }

    /** Each attempt is a payment of its own. A session takes one at a time, until one succeeds. */
    @Override
    void shopperTries(String operation, String method) {
        Session session = sessions.get(operation);
        boolean busy = find(charge ->
                        charge.operation.equals(operation) && (charge.authorised || charge.phase == Phase.WAITING))
                != null;
        if (session != null && time.now() < session.expiresAt() && !busy) {
            charges.stream()
                    .filter(charge -> charge.operation.equals(operation))
                    .forEach(this::closeOffer);
            // Only the attempt that succeeds has an amount that counts.
            altered.remove(operation);
            attempt(session.request(), operation, method);
        }
    }

    /** In this model a step's result is the ID of its payment's operation. */
    private Http finishStep(String operation) {
        Charge charge = charges.stream()
                .filter(each -> each.operation.equals(operation))
                .reduce((older, newer) -> newer)
                .orElse(null);
        if (charge == null || charge.phase == Phase.CANCELLED) {
            return problem(422, "14_004", "validation");
        }
        if (charge.shopperPassed != null) {
            bankAnswers(charge, Phase.CHALLENGED, charge.shopperPassed);
        }
        return resultOf(charge);
    }

    private Http pay(JsonNode request, String key) {
        String method = request.at("/paymentMethod/storedPaymentMethodId").asText();
        return method.contains("unsupported")
                ? problem(500, "905", "configuration")
                : resultOf(attempt(request, key, method));
    }

    private Charge attempt(JsonNode request, String key, String method) {
        Charge charge = charge(
                nextId("PAY000000"),
                key,
                method,
                request.at("/amount/value").asLong(),
                request.at("/amount/currency").asText(),
                manualCapture
                        || request.at("/additionalData/manualCapture").asText().equals("true"));
        charge.reference = request.path("reference").asText();
        putToBank(charge, method);
        if (charge.phase == Phase.CHALLENGED && time.chance(0.3)) {
            time.after(time.between(SeededWorld.HOUR, 2 * SeededWorld.DAY), () -> closeOffer(charge));
        }
        return charge;
    }

    private static Http resultOf(Charge charge) {
        if (charge.phase == Phase.CHALLENGED) {
            return new Http(200, json("{'resultCode':'RedirectShopper','action':{'type':'redirect'}}"));
        }
        String result =
                charge.phase == Phase.WAITING ? "Received" : charge.phase == Phase.DECLINED ? "Refused" : "Authorised";
        return new Http(
                200,
                json("{'pspReference':'" + charge.id + "','resultCode':'" + result + "','merchantReference':'"
                        + charge.reference + "'," + amount(charge.amount, charge.currency) + "}"));
    }

    private void closeOffer(Charge charge) {
        if (charge.phase == Phase.CHALLENGED) {
            enter(charge, Phase.CANCELLED);
        }
    }

    @Override
    void announce(Charge charge) {
        if (charge.phase == Phase.CHALLENGED || charge.phase == Phase.WAITING) {
            unreported.add(charge.operation);
            return;
        }
        if (charge.authorised || !sessions.containsKey(charge.operation)) {
            unreported.remove(charge.operation);
        }
        String code = charge.phase == Phase.CANCELLED ? "OFFER_CLOSED" : "AUTHORISATION";
        notify(code, charge.id, "", charge.reference, charge.amount, charge.currency, charge.phase != Phase.DECLINED);
    }

    private void notify(
            String code, String psp, String original, String reference, long amount, String currency, boolean success) {
        send(json("{'live':'false','notificationItems':[{'NotificationRequestItem':{'eventCode':'" + code
                + "','success':'" + success
                + "','pspReference':'" + psp + "','originalReference':'" + original
                + "','merchantAccountCode':'Shop','merchantReference':'"
                + reference + "','eventDate':'" + Instant.ofEpochSecond(time.now() / 1000) + "',"
                + amount(amount, currency) + "}}]}"));
    }

    private static String amount(long value, String currency) {
        return "'amount':{'value':" + value + ",'currency':'" + currency + "'}";
    }

    @Override
    Http get(String pathAndQuery) {
        throw new AssertionError("Adyen has no look-up");
    }

    @Override
    Http error(int status) {
        return switch (status) {
            case 400 -> problem(422, "800", "validation");
            case 401 -> problem(401, "000", "security");
            case 409 -> problem(time.chance(0.5) ? 409 : 422, "704", "validation");
            case 429 -> problem(429, "705", "validation");
            default -> problem(status, status == 503 ? "703" : "903", "internal");
        };
    }

    private static Http problem(int status, String code, String type) {
        return new Http(
                status, json("{'status':" + status + ",'errorCode':'" + code + "','errorType':'" + type + "'}"));
    }

    @Override
    boolean remembers(Http reply) {
        return reply.status() < 300;
    }
}
