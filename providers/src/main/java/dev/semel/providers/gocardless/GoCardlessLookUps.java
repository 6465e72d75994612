package dev.semel.providers.gocardless;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import java.time.Instant;
import java.util.List;

/** The event says what happened, and the API to how much. */
final class GoCardlessLookUps implements EventApi {
    private final GoCardlessClient client;
    private final String orderKey;

    GoCardlessLookUps(GoCardlessClient client, String orderKey) {
        this.client = client;
        this.orderKey = orderKey;
    }

    @Override
    public List<Reading> complete(byte[] body, Instant receivedAt) {
        Fields event = Fields.parse(body);
        Instant at = event.time("created_at").orElse(receivedAt);
        return Action.of(event)
                .map(action -> action.concernsRefund()
                        ? refund(action, client.resource("refunds", action.resourceOf(event)), at)
                        : payment(action, client.resource("payments", action.resourceOf(event)), at, receivedAt))
                .orElseGet(Statement::ignoredType);
    }

    private static List<Reading> refund(Action action, Fields refund, Instant at) {
        Statement statement = new Statement(refund.at("links").id("payment"), at);
        Outcome outcome = action == Action.REFUND_CREATED
                ? Outcome.PENDING
                : action == Action.REFUND_PAID ? Outcome.SUCCEEDED : Outcome.UNDONE;
        statement.refund(refund.id("id"), amountOf(refund), outcome, refund.time("created_at"));
        return statement.readings();
    }

    private List<Reading> payment(Action action, Fields payment, Instant at, Instant receivedAt) {
        Statement statement = new Statement(payment.id("id"), at);
        Money amount = amountOf(payment);
        String dispute = payment.id("id") + ":chargeback";
        statement.requested(amount);
        switch (action) {
            case UNDER_WAY -> statement.reached(Stage.PROCESSING);
            case CONFIRMED, PAID_OUT, FAILED, FAILURE_SETTLED ->
                new DebitHistory(payment.id("id"), amount, client.eventsOf(payment.id("id")))
                        .factsOf(action, at, payment.text("status").equals("failed"), receivedAt)
                        .forEach(statement::add);
            case CANCELLED -> statement.reached(Stage.CANCELED);
            case CHARGED_BACK -> statement.dispute(dispute, amount, DisputeState.LOST, Funds.WITHDRAWN, 0);
            case CHARGEBACK_CANCELLED -> statement.dispute(dispute, amount, DisputeState.WON, Funds.CLEARED, 0);
            case REFUND_CREATED, REFUND_PAID, REFUND_FAILED ->
                throw new IllegalStateException("Not a payment's action: " + action);
        }
        statement.reference(ReferenceKind.ORDER, payment.at("metadata").text(orderKey));
        statement.reference(ReferenceKind.SUBSCRIPTION, payment.at("links").text("subscription"));
        return statement.readings();
    }

    private static Money amountOf(Fields resource) {
        return resource.money("amount", resource.currency("currency"));
    }
}
