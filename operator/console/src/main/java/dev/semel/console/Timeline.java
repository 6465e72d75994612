package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the parts of a payment's history, as the API gives them, into one order. */
public final class Timeline {
    /**
     * One thing that happened.
     *
     * @param lane the sort of thing: API, Webhook, State, Journal and so on
     * @param reference the ID that it is known by, or empty
     * @param payload the address of its payload, or null
     * @param caseId its case, or null
     */
    public record Moment(
            Instant at,
            String lane,
            String title,
            String tag,
            String tone,
            String reference,
            List<String> lines,
            @Nullable String payload,
            @Nullable String caseId) {
        Moment(Instant at, String lane, String title, String tag, String tone, String reference, List<String> lines) {
            this(at, lane, title, tag, tone, reference, lines, null, null);
        }
    }

    private Timeline() {}

    /**
     * Moments of one instant keep this order, in which each is the cause of the next. Settlement lines come last: their
     * times are by the provider's clock, and would put them before the webhooks that they follow.
     */
    static List<Moment> of(JsonNode history, String account, List<Cases.Case> cases) {
        Stream<Moment> seen = Stream.of(
                        history.path("operations").valueStream().flatMap(Timeline::operation),
                        history.path("events").valueStream().map(event -> event(event, account)),
                        history.path("transitions").valueStream().map(Timeline::transition),
                        history.path("journal").valueStream().map(Timeline::entry),
                        history.path("deliveries").valueStream().flatMap(Timeline::forwarding),
                        cases.stream().map(Timeline::caseOpened))
                .flatMap(moments -> moments)
                .sorted(Comparator.comparing(moment -> moment.at().truncatedTo(ChronoUnit.MILLIS)));
        return Stream.concat(seen, history.path("settlements").valueStream().map(Timeline::settlement))
                .toList();
    }

    private static Stream<Moment> operation(JsonNode call) {
        String id = call.path("id").asText();
        String state = call.path("state").asText();
        Moment asked = new Moment(
                at(call, "created_at"),
                "API",
                Words.label(call.path("kind").asText()) + " of " + Words.money(call, "amount") + " requested",
                Words.label(state),
                Words.tone(state),
                id,
                lines(call, "idempotency_key", "failure_code", "next_ask_at"));
        return Stream.concat(
                Stream.of(asked),
                call.path("attempts")
                        .valueStream()
                        .map(attempt -> new Moment(
                                at(attempt, "at"),
                                "API",
                                "Attempt: " + Words.text(attempt.path("action")),
                                "",
                                "plain",
                                id,
                                lines(attempt, "outcome"))));
    }

    private static Moment event(JsonNode event, String account) {
        String id = event.path("id").asText();
        String origin = event.path("origin").asText();
        boolean wasDelivered = event.hasNonNull("place");
        long deliveries = 1 + event.path("duplicates").asLong();
        return new Moment(
                at(event, "received_at"),
                Words.label(origin),
                event.path("type").asText(),
                wasDelivered ? "Delivered " + Words.times(deliveries) + (deliveries > 1 ? ", counted once" : "") : "",
                deliveries > 1 ? "busy" : "plain",
                id,
                event.path("facts").isEmpty() ? List.of() : List.of(Words.text(event.path("facts"))),
                wasDelivered ? Links.event(new ProviderKey(account, id)) : null,
                null);
    }

    private static Moment transition(JsonNode step) {
        String to = Words.label(step.path("to").asText());
        return new Moment(
                at(step, "at"),
                "State",
                step.hasNonNull("from") ? Words.label(step.path("from").asText()) + " → " + to : to,
                "",
                "plain",
                "",
                List.of(cause(step)));
    }

    private static Moment entry(JsonNode entry) {
        return new Moment(
                at(entry, "booked_at"),
                "Journal",
                Words.label(entry.path("movement").asText()) + " of " + Words.money(entry, "amount")
                        + (entry.path("reversal").asBoolean() ? " reversed" : " booked"),
                "",
                "plain",
                "",
                List.of(
                        "Debit %s, credit %s. The money moved at %s"
                                .formatted(
                                        lower(entry.path("debit")),
                                        lower(entry.path("credit")),
                                        Words.time(entry.path("occurred_at"))),
                        cause(entry)));
    }

    private static Stream<Moment> forwarding(JsonNode sent) {
        return sent.path("latest")
                .valueStream()
                .map(attempt -> new Moment(
                        at(attempt, "at"),
                        "Forward",
                        "To the handler of " + sent.path("source").asText(),
                        attempt.hasNonNull("error") ? "Failed" : "Delivered",
                        attempt.hasNonNull("error") ? "bad" : "good",
                        sent.path("event_id").asText(),
                        lines(attempt, "error")));
    }

    private static Moment settlement(JsonNode line) {
        String status = line.path("status").asText();
        Function<String, String> settled = field -> Words.money(
                line.path(field).asLong(), line.path("settled_currency").textValue());
        List<String> lines = new ArrayList<>(List.of(
                "Gross %s, fee %s, net %s"
                        .formatted(settled.apply("gross"), settled.apply("fee"), settled.apply("net")),
                "Line %s of %s"
                        .formatted(line.path("line").asText(), line.path("file").asText())));
        lines.addAll(lines(line, "payout", "accepted_by", "reason"));
        return new Moment(
                at(line, "occurred_at"),
                "Settlement",
                Words.label(line.path("movement").asText()) + " of " + Words.money(line, "amount") + " in the report",
                Words.label(status),
                line.hasNonNull("case_id") && !status.equals("settled") ? "warn" : Words.tone(status),
                line.path("movement_id").asText(""),
                lines,
                null,
                line.path("case_id").textValue());
    }

    private static Moment caseOpened(Cases.Case found) {
        return new Moment(
                found.openedAt(),
                "Case",
                Words.label(found.kind()),
                Words.label(found.state()),
                Words.tone(found.state()),
                "",
                List.of(found.summary()),
                null,
                found.id());
    }

    private static String cause(JsonNode effect) {
        return "Cause: " + effect.path("cause").asText() + " "
                + effect.path("event_id").asText();
    }

    private static String lower(JsonNode name) {
        return Words.label(name.asText()).toLowerCase(Locale.ROOT);
    }

    private static List<String> lines(JsonNode owner, String... fields) {
        return Stream.of(fields)
                .filter(owner::hasNonNull)
                .map(field -> Words.label(field) + ": "
                        + (field.endsWith("_at") ? Words.time(owner.path(field)) : Words.text(owner.path(field))))
                .toList();
    }

    private static Instant at(JsonNode owner, String field) {
        return Instant.parse(owner.path(field).asText());
    }
}
