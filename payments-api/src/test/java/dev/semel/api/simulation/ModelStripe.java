package dev.semel.api.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.semel.testing.Http;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stripe's PaymentIntents and Refunds. A key keeps its first result for a day, errors included. */
final class ModelStripe extends ModelProvider {
    private static final class Refund {
        String id = "";
        String operation = "";
        String status = "pending";
        Charge charge = new Charge();
        long amount;
        long created;
    }

    private final List<Refund> refunds = new ArrayList<>();
    private String currentKey = "";

    ModelStripe(SeededWorld time, Consumer<String> webhooks) {
        super(time, SeededWorld.DAY, webhooks);
    }

    @Override
    Http post(String path, String body, String key) {
        // Harsher than the documentation promises: a send for an intent that failed 3-D Secure confirms it again.
        // No client can recall a copy that is already under way, so this applies only while there is none.
        Charge failed = find(charge -> charge.operation.equals(key) && charge.phase == Phase.DECLINED);
        if (failed != null
                && body.contains("challenge")
                && !time.hasStruck(
                        FaultKind.REQUEST_LATE, FaultKind.REQUEST_REPEATED, FaultKind.LEASE_LOST_WHILE_ALIVE)) {
            confirmedAgain = true;
            bankAnswers(failed, Phase.DECLINED, true);
            return new Http(200, intent(failed));
        }
        return super.post(path, body, key);
    }

    @Override
    Http execute(String path, String body, String key) {
        Map<String, String> form = form(body);
        currentKey = key;
        Http reply = path.equals("/v1/payment_intents")
                ? create(form)
                : path.equals("/v1/refunds") ? refund(form) : change(path.split("/", -1), form, key);
        currentKey = "";
        return reply;
    }

    private Http create(Map<String, String> form) {
        String method = form.getOrDefault("payment_method", "");
        if (method.contains("unsupported")) {
            return error(400);
        }
        Charge charge = charge(
                nextId("pi_"),
                form.getOrDefault("metadata[semel_operation]", ""),
                method,
                Long.parseLong(form.getOrDefault("amount", "")),
                form.getOrDefault("currency", "").toUpperCase(Locale.ROOT),
                "manual".equals(form.get("capture_method")));
        charge.reference = form.getOrDefault("metadata[order_id]", "");
        if (form.containsKey("confirm")) {
            putToBank(charge, method);
        } else {
            enter(charge, Phase.OPEN);
        }
        return charge.phase == Phase.DECLINED
                ? new Http(
                        402,
                        json("{'error':{'type':'card_error','code':'card_declined','payment_intent':") + intent(charge)
                                + "}}")
                : new Http(200, intent(charge));
    }

    @Override
    void shopperTries(String operation, String method) {
        Charge charge = find(candidate -> candidate.operation.equals(operation));
        if (charge != null && awaitsShopper(charge)) {
            putToBank(charge, method);
        }
    }

    private static boolean awaitsShopper(Charge charge) {
        return charge.phase == Phase.OPEN || charge.phase == Phase.CHALLENGED || charge.phase == Phase.DECLINED;
    }

    private Http change(String[] path, Map<String, String> form, String key) {
        Charge charge = requireNonNull(find(candidate -> candidate.id.equals(path[3])));
        boolean capturing = path[4].equals("capture");
        boolean allowed = charge.phase == Phase.HELD || (!capturing && awaitsShopper(charge));
        if (!allowed) {
            return invalid(400, "payment_intent_unexpected_state");
        }
        tookEffect(key);
        if (capturing) {
            capture(charge, amountOf(key, Long.parseLong(form.getOrDefault("amount_to_capture", ""))));
        }
        enter(charge, capturing ? Phase.CAPTURED : Phase.CANCELLED);
        return new Http(200, intent(charge));
    }

    private Http refund(Map<String, String> form) {
        Charge charge = requireNonNull(find(candidate -> candidate.id.equals(form.get("payment_intent"))));
        long asked = Long.parseLong(form.getOrDefault("amount", ""));
        if (!canRefund(charge, asked)) {
            return invalid(400, "charge_already_refunded");
        }
        Refund refund = new Refund();
        refund.id = nextId("re_");
        refund.operation = form.getOrDefault("metadata[semel_operation]", "");
        refund.charge = charge;
        refund.amount = amountOf(refund.operation, asked);
        refund.created = time.now();
        refunds.add(refund);
        charge.refunded += refund.amount;
        if (time.chance(0.7)) {
            end(refund, true, "refund.created");
        } else {
            event("refund.created", refund(refund));
            boolean succeeds = time.chance(0.7);
            time.after(aWhile(), () -> end(refund, succeeds, succeeds ? "refund.updated" : "refund.failed"));
        }
        return new Http(200, refund(refund));
    }

    private void end(Refund refund, boolean succeeded, String type) {
        refund.status = succeeded ? "succeeded" : "failed";
        if (succeeded) {
            tookEffect(refund.operation);
            // A card refund stays pending while the balance is too low, so the money leaves when it succeeds.
            moves.add(new Move(time.now(), refund.charge.currency, -refund.amount));
        } else {
            refund.charge.refunded -= refund.amount;
        }
        event(type, refund(refund));
    }

    @Override
    Http get(String pathAndQuery) {
        int mark = pathAndQuery.indexOf('?');
        if (mark < 0) {
            return new Http(200, intent(requireNonNull(find(charge -> pathAndQuery.endsWith(charge.id)))));
        }
        Map<String, String> query = form(pathAndQuery.substring(mark + 1));
        Stream<String> found;
        if (pathAndQuery.startsWith("/v1/refunds")) {
            found = refunds.stream()
                    .filter(refund -> refund.charge.id.equals(query.get("payment_intent")))
                    .map(ModelStripe::refund);
        } else if (query.containsKey("query")) {
            found = charges.stream()
                    .filter(charge -> query.getOrDefault("query", "").contains(charge.operation)
                            && !time.strikes(FaultKind.SEARCH_LAGS))
                    .map(ModelStripe::intent);
        } else {
            long from = Long.parseLong(query.getOrDefault("created[gte]", ""));
            long before = Long.parseLong(query.getOrDefault("created[lt]", ""));
            found = charges.stream()
                    .filter(charge -> charge.created / 1000 >= from && charge.created / 1000 < before)
                    .map(ModelStripe::intent);
        }
        return new Http(200, found.collect(Collectors.joining(",", "{\"has_more\":false,\"data\":[", "]}")));
    }

    @Override
    Http error(int status) {
        return switch (status) {
            case 400 -> invalid(400, "resource_missing");
            case 401 -> invalid(401, "api_key_expired");
            case 409 -> invalid(409, "idempotency_key_in_use");
            case 429 -> invalid(429, "rate_limit");
            default -> new Http(status, json("{'error':{'type':'api_error'}}"));
        };
    }

    private static Http invalid(int status, String code) {
        return new Http(status, json("{'error':{'type':'invalid_request_error','code':'" + code + "'}}"));
    }

    @Override
    boolean remembers(Http reply) {
        return !reply.body().contains("resource_missing");
    }

    @Override
    void announce(Charge charge) {
        String type = switch (charge.phase) {
            case OPEN -> "created";
            case CHALLENGED -> "requires_action";
            case WAITING -> "processing";
            case DECLINED -> "payment_failed";
            case HELD -> "amount_capturable_updated";
            case CAPTURED -> "succeeded";
            case CANCELLED -> "canceled";
        };
        event("payment_intent." + type, intent(charge));
    }

    private void event(String type, String object) {
        send(json("{'id':'" + nextId("evt_") + "','api_version':'2026-12-16.endive','type':'" + type + "','created':"
                        + time.now() / 1000 + ",'request':{'idempotency_key':'" + currentKey + "'},'data':{'object':")
                + object + "}}");
    }

    private static String intent(Charge charge) {
        String status = switch (charge.phase) {
            case OPEN -> "requires_payment_method'";
            case CHALLENGED -> "requires_action','next_action':{'type':'use_stripe_sdk'}";
            case WAITING -> "processing'";
            case DECLINED -> "requires_payment_method','last_payment_error':{'code':'card_declined'}";
            case HELD -> "requires_capture'";
            case CAPTURED -> "succeeded'";
            case CANCELLED -> "canceled'";
        };
        return json("{'object':'payment_intent','id':'" + charge.id + "','client_secret':'secret','amount':"
                + charge.amount
                + ",'amount_received':" + charge.captured
                + ",'currency':'" + charge.currency.toLowerCase(Locale.ROOT) + "','created':" + charge.created / 1000
                + ",'metadata':{'order_id':'" + charge.reference + "','semel_operation':'" + charge.operation
                + "'},'status':'" + status + "}");
    }

    private static String refund(Refund refund) {
        return json("{'object':'refund','id':'" + refund.id + "','payment_intent':'" + refund.charge.id + "','amount':"
                + refund.amount
                + ",'currency':'" + refund.charge.currency.toLowerCase(Locale.ROOT) + "','created':"
                + refund.created / 1000
                + ",'metadata':{'semel_operation':'" + refund.operation + "'},'status':'" + refund.status + "'}");
    }

    private static Map<String, String> form(String encoded) {
        Map<String, String> fields = new HashMap<>();
        for (String field : encoded.split("&", -1)) {
            int equals = field.indexOf('=');
            if (equals > 0) {
                fields.put(
                        URLDecoder.decode(field.substring(0, equals), UTF_8),
                        URLDecoder.decode(field.substring(equals + 1), UTF_8));
            }
        }
        return fields;
    }
}
