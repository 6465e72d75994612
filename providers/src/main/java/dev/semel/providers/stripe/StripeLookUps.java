package dev.semel.providers.stripe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.OutageException;
import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.OperationKind;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Instruction;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.support.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Reads from Stripe. No endpoint finds a request by its key, so objects are recognised by their metadata. */
final class StripeLookUps {
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
    private static final Duration LISTED_WINDOW = Duration.ofMinutes(10);
    private static final int MOST_PAGES = 30;

    private final StripeClient client;
    private final String orderKey;

    StripeLookUps(StripeClient client, String orderKey) {
        this.client = client;
        this.orderKey = orderKey;
    }

    static boolean isIntent(String providerId) {
        return providerId.startsWith("pi_");
    }

    static String parameterFor(String providerId) {
        return isIntent(providerId) ? "payment_intent" : "charge";
    }

    List<Finding> madeBy(Instruction instruction, @Nullable String providerId, Instant firstSentAt) {
        String account = instruction.subAccount();
        if (providerId != null) {
            return instruction.kind() == OperationKind.REFUND
                    ? find("/v1/refunds", instruction, Map.of(parameterFor(providerId), providerId))
                    : payment(providerId, account);
        }
        List<Finding> found = search(instruction);
        // Search can lag by an hour. Lists do not lag, and cannot filter by metadata.
        return !found.isEmpty()
                ? found
                : find(
                        "/v1/payment_intents",
                        instruction,
                        Map.of(
                                "created[gte]", firstSentAt.minus(CLOCK_SKEW).getEpochSecond(),
                                "created[lt]", firstSentAt.plus(LISTED_WINDOW).getEpochSecond()));
    }

    private List<Finding> search(Instruction instruction) {
        String query = "metadata['%s']:'%s'".formatted(StripeCalls.OPERATION_KEY, instruction.operation());
        List<Fields> hits;
        try {
            hits = client.get("/v1/payment_intents/search", instruction.subAccount(), Map.of("query", query))
                    .body()
                    .list("data");
        } catch (OutageException notForEveryAccount) {
            return List.of();
        }
        // The index holds an older state, so it only supplies the ID.
        return hits.stream()
                .filter(hit -> isMadeBy(instruction, hit))
                .flatMap(hit -> payment(hit.id("id"), instruction.subAccount()).stream())
                .toList();
    }

    private List<Finding> find(String list, Instruction instruction, Map<String, ?> filters) {
        List<Finding> found = new ArrayList<>();
        client.each(list, instruction.subAccount(), filters, MOST_PAGES, (object, at) -> {
            if (isMadeBy(instruction, object)) {
                found.add(read(object, instruction.subAccount(), at, null));
            }
            return found.isEmpty();
        });
        return found;
    }

    private static boolean isMadeBy(Instruction instruction, Fields object) {
        return object.at("metadata").text(StripeCalls.OPERATION_KEY).equals(instruction.operation());
    }

    List<Finding> everythingOn(String providerId, @Nullable String account) {
        List<Finding> found = new ArrayList<>(payment(providerId, account));
        String parameter = parameterFor(providerId);
        // Only a refund's balance transaction shows whether it is the released rest of a hold.
        Map<String, String> ofRefunds = Map.of(parameter, providerId, "expand[0]", "data.balance_transaction");
        BiPredicate<Fields, Instant> keep = (object, at) -> found.add(read(object, account, at, null));
        if (!client.each("/v1/refunds", account, ofRefunds, MOST_PAGES, keep)
                || !client.each("/v1/disputes", account, Map.of(parameter, providerId), MOST_PAGES, keep)) {
            throw new OutageException("Stripe", "a list for one payment has more than " + MOST_PAGES + " pages");
        }
        return found;
    }

    private List<Finding> payment(String providerId, @Nullable String account) {
        Endpoint.Response response = client.get(
                (isIntent(providerId) ? "/v1/payment_intents/" : "/v1/charges/") + StripeClient.encode(providerId),
                account,
                Map.of());
        return List.of(read(response.body(), account, response.at(), null));
    }

    /** {@code operation} is the call that is known to have made the payment. */
    Finding read(Fields object, @Nullable String account, Instant at, @Nullable String operation) {
        return read(object, object.text("object"), account, at, operation);
    }

    /** {@code type} is that of the event which the object is known to stand for, or else the object's kind. */
    Finding read(Fields object, String type, @Nullable String account, Instant at, @Nullable String operation) {
        String kind = object.text("object");
        StripeFacts facts = new StripeFacts(type, at, orderKey, false);
        Subject subject = switch (kind) {
            case "payment_intent" -> facts.intent(object);
            case "charge" -> facts.charge(object);
            case "refund" -> facts.refund(object);
            case "dispute" -> facts.dispute(object);
            case "checkout.session" -> facts.checkout(object);
            default -> throw new UnreadableException("it holds no object that Semel knows");
        };
        facts.reference(Fact.ReferenceKind.SUB_ACCOUNT, Optional.ofNullable(account));
        List<String> meaning = new ArrayList<>(StripeMeaning.valuesIn(object));
        meaning.add(object.at("last_payment_error").text("code")
                + object.optionalId("latest_charge").orElse(""));
        object.list("balance_transactions").forEach(moved -> meaning.add(moved.text("id")));
        Subject made = operation == null ? subject : facts.madeBy(subject, operation);
        return new Finding(
                Ids.digest(meaning.toArray(String[]::new)),
                kind,
                new Reading.AboutPayment(made, facts.list(), at, null),
                nextAction(object, made.operation()));
    }

    /** A checkout's is the same throughout, because Stripe.js takes every step once it has the secret. */
    private static @Nullable String nextAction(Fields intent, @Nullable String operation) {
        ObjectNode action = Json.object().put("client_secret", intent.text("client_secret"));
        if (operation != null && OperationKind.isCheckout(operation)) {
            return Json.text(action.put("type", "confirm"));
        }
        return intent.has("next_action")
                ? Json.text(action.setAll(intent.at("next_action").copy()))
                : null;
    }
}
