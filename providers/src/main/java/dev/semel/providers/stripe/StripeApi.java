package dev.semel.providers.stripe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Reply;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.Transport;
import dev.semel.providers.support.Fields;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes to Stripe, and what each kind of reply proves. */
final class StripeApi implements ProviderApi {
    static final String OPERATION_KEY = "semel_operation";

    private final StripeClient client;
    private final StripeLookUps lookUps;
    private final String orderKey;

    StripeApi(StripeClient client, String orderKey) {
        this.client = client;
        this.lookUps = new StripeLookUps(client, orderKey);
        this.orderKey = orderKey;
    }

    @Override
    public ProviderApi over(Transport transport) {
        return new StripeApi(client.over(transport), orderKey);
    }

    @Override
    public Call prepare(Instruction instruction) {
        long amount = StripeFacts.UNITS.fromIso(instruction.money());
        String metadata = "metadata[" + OPERATION_KEY + "]";
        String account = instruction.subAccount();
        if (instruction.kind().makesPayment()) {
            Map<String, Object> form = payment(instruction, requireNonNull(instruction.charge()));
            form.put("amount", amount);
            form.put(metadata, instruction.operation());
            return StripeClient.call("/v1/payment_intents", account, form);
        }
        String payment = requireNonNull(instruction.providerId());
        if (instruction.kind() == OperationKind.REFUND) {
            return StripeClient.call(
                    "/v1/refunds",
                    account,
                    Map.of(
                            StripeLookUps.parameterFor(payment),
                            payment,
                            "amount",
                            amount,
                            metadata,
                            instruction.operation()));
        }
        if (!StripeLookUps.isIntent(payment)) {
            throw new UnsupportedException("id", "names a charge without a PaymentIntent, which Semel can only refund");
        }
        String path = "/v1/payment_intents/" + StripeClient.encode(payment);
        return instruction.kind() == OperationKind.CAPTURE
                ? StripeClient.call(path + "/capture", account, Map.of("amount_to_capture", amount))
                : StripeClient.call(path + "/cancel", account, Map.of());
    }

    private Map<String, Object> payment(Instruction instruction, Instruction.Charge charge) {
        if (!charge.paymentMethod().matches("[a-z]+_\\w+")) {
            throw new UnsupportedException("payment_method", "must be one of Stripe's tokens, such as pm_…");
        }
        Map<String, Object> form = new HashMap<>();
        form.put("currency", instruction.currency().toLowerCase(Locale.ROOT));
        form.put("payment_method", charge.paymentMethod());
        form.put("confirm", true);
        form.put("metadata[" + orderKey + "]", charge.orderId());
        if (instruction.kind() == OperationKind.AUTHORIZATION) {
            form.put("capture_method", "manual");
        }
        if (charge.customer() != null) {
            form.put("customer", charge.customer());
        }
        if (charge.offSession()) {
            form.put("off_session", true);
        }
        if (charge.returnUrl() != null) {
            form.put("return_url", charge.returnUrl());
        } else {
            form.put("automatic_payment_methods[enabled]", true);
            form.put("automatic_payment_methods[allow_redirects]", "never");
        }
        return form;
    }

    @Override
    public Reply send(Instruction instruction, Call call, Instant firstSentAt) {
        try {
            return classify(instruction, client.post(call, instruction.operation()));
        } catch (Endpoint.NoResponse e) {
            return e.reply();
        } catch (UnreadableException e) {
            return new Reply.Unknown("the reply cannot be read: " + e.getMessage(), Duration.ZERO, true, false);
        }
    }

    private Reply classify(Instruction instruction, Endpoint.Response response) {
        boolean replayed = StripeFailure.isReplay(response);
        if (response.status() == 200) {
            return answered(instruction, response.body(), null, replayed);
        }
        StripeFailure failure = new StripeFailure(response);
        Fields intent = failure.error().at("payment_intent");
        return failure.isVerdict() && instruction.kind().makesPayment() && intent.has("id")
                ? answered(instruction, intent, failure.declineCode(), replayed)
                : failure.reply();
    }

    private Reply answered(Instruction instruction, Fields object, @Nullable String failure, boolean replayed) {
        // A reply may be a replay, so it speaks for the object's first moment and never outdates an event.
        Instant at = instruction.kind() == OperationKind.CAPTURE || instruction.kind() == OperationKind.CANCEL
                ? client.now().truncatedTo(ChronoUnit.SECONDS)
                : object.unixTime("created").orElse(client.now());

        Finding finding = lookUps.read(
                instruction.kind() == OperationKind.REFUND ? ownRefund(instruction, object) : object,
                instruction.subAccount(),
                at,
                instruction.kind().makesPayment() ? instruction.operation() : null);
        // A capture's reply is the whole intent, and its facts tell how much was taken.
        boolean namesAmount = instruction.kind().makesPayment() || instruction.kind() == OperationKind.REFUND;
        Money amount = namesAmount
                ? StripeFacts.UNITS.toIso(object.integer("amount"), object.currency("currency"), "amount")
                : null;
        return new Reply.Answered(List.of(finding), failure, finding.nextAction(), replayed, amount);
    }

    /** The reply to a refund call is that call's refund, whatever it echoes. Otherwise the refund would count twice. */
    private static Fields ownRefund(Instruction instruction, Fields refund) {
        ObjectNode own = refund.copy();
        own.putObject("metadata").put(OPERATION_KEY, instruction.operation());
        if (!refund.has("payment_intent")) {
            String payment = requireNonNull(instruction.providerId());
            own.put(StripeLookUps.parameterFor(payment), payment);
        }
        return Fields.parse(Json.bytes(own));
    }

    @Override
    public Duration keyLifetime() {
        return Duration.ofHours(23);
    }

    @Override
    public int concurrency() {
        return client.concurrency();
    }

    @Override
    public boolean canLookUp() {
        return true;
    }

    @Override
    public List<Finding> lookUp(Instruction instruction, @Nullable String providerId, Instant firstSentAt) {
        return lookUps.madeBy(instruction, providerId, firstSentAt);
    }

    @Override
    public List<Finding> retrieve(String providerId, @Nullable String subAccount) {
        return lookUps.everythingOn(providerId, subAccount);
    }
}
