package dev.semel.console.view;

import static dev.semel.console.view.DisplayFormat.label;
import static dev.semel.console.view.DisplayFormat.money;
import static dev.semel.console.view.DisplayFormat.text;
import static dev.semel.console.view.DisplayFormat.time;
import static dev.semel.console.view.DisplayFormat.times;
import static java.util.Objects.requireNonNullElse;

import dev.semel.api.http.FullHistory;
import dev.semel.api.operation.OperationHistory;
import dev.semel.forwarder.DeliveryAttempt;
import dev.semel.forwarder.Forwarding;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.reconciliation.Settlements;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the parts of a payment's history in order of time. */
public final class Timeline {
    /**
     * One thing that happened.
     *
     * @param category API, Webhook, State, Journal and so on
     * @param reference its ID, or empty
     * @param payload the URL of its payload
     */
    public record Item(
            Instant at,
            String category,
            String title,
            Tag tag,
            String reference,
            List<String> lines,
            @Nullable String payload,
            @Nullable String caseId) {
        Item(Instant at, String category, String title, Tag tag, String reference, @Nullable String... lines) {
            this(
                    at,
                    category,
                    title,
                    tag,
                    reference,
                    Stream.of(lines).filter(Objects::nonNull).toList(),
                    null,
                    null);
        }

        Item linking(@Nullable String payloadUrl, @Nullable String toCase) {
            return new Item(at, category, title, tag, reference, lines, payloadUrl, toCase);
        }
    }

    /** A coloured badge. {@code tone} is its CSS class. */
    public record Tag(String text, String tone) {
        static final Tag NONE = new Tag("", "plain");

        static Tag of(Object state) {
            return new Tag(label(state), DisplayFormat.tone(state));
        }
    }

    private Timeline() {}

    /**
     * Items of the same millisecond stay in the order of cause and effect. Settlement lines come last: their
     * times are by the provider's clock, and would put them before the webhooks that they follow.
     */
    public static List<Item> of(FullHistory history, List<Cases.Case> cases) {
        List<Item> items = new ArrayList<>();
        history.operations().forEach(call -> addOperation(items, call));
        history.events()
                .forEach(event -> items.add(event(event, history.payment().account())));
        history.transitions().forEach(step -> items.add(transition(step)));
        history.journal().forEach(entry -> items.add(journalEntry(entry)));
        history.deliveries().forEach(sent -> addForwards(items, sent));
        cases.forEach(found -> items.add(caseOpened(found)));
        items.sort(Comparator.comparing(item -> item.at().toEpochMilli()));
        history.settlements().forEach(line -> items.add(settlement(line)));
        return items;
    }

    private static void addOperation(List<Item> items, OperationHistory.Entry call) {
        String title = label(call.kind()) + " of " + money(call.amount(), call.currency()) + " requested";
        items.add(new Item(
                call.createdAt(),
                "API",
                title,
                Tag.of(call.state()),
                call.id(),
                line("Idempotency key", call.idempotencyKey()),
                line("Failure code", call.failureCode()),
                line("Next look-up at", call.nextAskAt())));
        for (OperationHistory.Try attempt : call.attempts()) {
            String outcome = line("Outcome", attempt.outcome());
            items.add(new Item(attempt.at(), "API", "Attempt: " + attempt.action(), Tag.NONE, call.id(), outcome));
        }
    }

    private static Item event(PaymentHistory.Event event, String account) {
        String facts = event.facts().isEmpty() ? null : text(event.facts());
        Tag delivered = event.duplicates() == 0
                ? new Tag("Delivered once", "plain")
                : new Tag("Delivered " + times(event.duplicates() + 1) + ", counted once", "busy");
        Tag tag = event.place() == null ? Tag.NONE : delivered;
        return new Item(event.receivedAt(), label(event.origin()), event.type(), tag, event.id(), facts)
                .linking(event.place() == null ? null : Links.event(new ProviderKey(account, event.id())), null);
    }

    private static Item transition(PaymentHistory.Transition step) {
        String title = (step.from() == null ? "" : label(step.from()) + " → ") + label(step.to());
        return new Item(step.at(), "State", title, Tag.NONE, "", line("Cause", step.cause() + " " + step.eventId()));
    }

    private static Item journalEntry(PaymentHistory.Entry entry) {
        String title = label(entry.movement()) + " of " + money(entry.amount(), entry.currency())
                + (entry.reversal() ? " reversed" : " booked");
        String accounts = label("debit " + entry.debit() + ", credit " + entry.credit());
        String posting = accounts + ". The money moved at " + time(entry.occurredAt());
        String cause = line("Cause", entry.cause() + " " + entry.eventId());
        return new Item(entry.bookedAt(), "Journal", title, Tag.NONE, "", posting, cause);
    }

    private static void addForwards(List<Item> items, Forwarding.Sent sent) {
        String title = "To the handler of " + sent.source();
        for (DeliveryAttempt attempt : sent.latest()) {
            Tag tag = Tag.of(attempt.error() == null ? "delivered" : "failed");
            items.add(new Item(attempt.at(), "Forward", title, tag, sent.eventId(), line("Error", attempt.error())));
        }
    }

    private static Item settlement(Settlements.Settlement row) {
        String title = label(row.movement()) + " of " + money(row.amount(), row.currency()) + " in the report";
        boolean differs = row.caseId() != null && !row.status().equals("settled");
        String currency = row.settledCurrency();
        String sums = "Gross %s, fee %s, net %s"
                .formatted(money(row.gross(), currency), money(row.fee(), currency), money(row.net(), currency));
        return new Item(
                        row.occurredAt(),
                        "Settlement",
                        title,
                        differs ? new Tag(label(row.status()), "warn") : Tag.of(row.status()),
                        requireNonNullElse(row.movementId(), ""),
                        sums,
                        "Line " + row.line() + " of " + row.file(),
                        line("Payout", row.payout()),
                        line("Accepted by", row.acceptedBy()),
                        line("Reason", row.reason()))
                .linking(null, row.caseId());
    }

    private static Item caseOpened(Cases.Case found) {
        return new Item(found.openedAt(), "Case", label(found.kind()), Tag.of(found.state()), "", found.summary())
                .linking(null, found.id());
    }

    private static @Nullable String line(String name, @Nullable Object value) {
        return value == null ? null : name + ": " + (value instanceof Instant at ? time(at) : text(value));
    }
}
