package dev.semel.providers.stripe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.OutageException;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Reply;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.Transport;
import dev.semel.providers.support.Fields;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes to Stripe, and what each kind of reply proves. */
final class StripeApi implements ProviderApi {

    private final StripeClient client;
    private final StripeCalls calls;
    private final StripeLookUps lookUps;
    private final String orderKey;

    StripeApi(StripeClient client, String orderKey) {
        this.client = client;
        this.calls = new StripeCalls(orderKey);
        this.lookUps = new StripeLookUps(client, orderKey);
        this.orderKey = orderKey;
    }

    @Override
    public ProviderApi over(Transport transport) {
        return new StripeApi(client.over(transport), orderKey);
    }

    @Override
    public Call prepare(Instruction instruction) {
        return calls.prepare(instruction);
    }

    @Override
    public void checkOptions(Instruction instruction) {
        calls.checkOptions(instruction);
    }

    @Override
    public Reply send(Instruction instruction, Call call, Instant firstSentAt) {
        try {
            return instruction.kind() == OperationKind.DETAILS
                    ? askAfterStep(instruction, call)
                    : classify(instruction, client.post(call, instruction.operation()));
        } catch (Endpoint.NoResponse e) {
            return e.reply();
        } catch (UnreadableException e) {
            return new Reply.Unknown("the reply cannot be read: " + e.getMessage(), Duration.ZERO, true, false);
        }
    }

    /** The browser gives a step's result to Stripe itself, so Semel only asks what came of it. */
    private Reply askAfterStep(Instruction instruction, Call call) {
        Endpoint.Response response;
        try {
            response = client.get(call.path(), instruction.subAccount(), Map.of());
        } catch (OutageException e) {
            return new Reply.NotRun(String.valueOf(e.getMessage()), Duration.ZERO, false);
        }
        Fields intent = response.body();
        Fields error = intent.at("last_payment_error");
        Finding finding = lookUps.read(intent, instruction.subAccount(), response.at(), null);
        String failure = error.isObject() && intent.text("status").equals("requires_payment_method")
                ? Endpoint.code(error.text("decline_code"), Endpoint.code(error.text("code"), "declined"))
                : null;
        return new Reply.Answered(List.of(finding), failure, finding.nextAction(), false, null);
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
        own.putObject("metadata").put(StripeCalls.OPERATION_KEY, instruction.operation());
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
