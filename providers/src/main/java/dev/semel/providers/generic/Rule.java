package dev.semel.providers.generic;

import static java.util.Objects.requireNonNull;

import dev.semel.config.Section;
import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Statement;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one event type means, and where its values are. */
record Rule(Meaning meaning, Map<Field, String> pointers, Amounts amounts) {
    /** From here on a number is milliseconds: as seconds it would be the year 5138. */
    private static final long FIRST_MILLISECONDS = 100_000_000_000L;

    /** Reads {@code type: meaning}, or {@code type: {fact: meaning}} with pointers of its own. */
    static Optional<Rule> read(Section events, String type, Map<Field, String> shared, Amounts amounts) {
        Optional<Rule> rule;
        if (events.holdsKeys(type)) {
            Map<Field, String> pointers = Field.read(events.section(type), shared);
            rule = events.section(type)
                    .required("fact", Meaning::parse)
                    .map(meaning -> new Rule(meaning, pointers, amounts));
        } else {
            rule = events.required(type, Meaning::parse).map(meaning -> new Rule(meaning, shared, amounts));
        }
        rule.ifPresent(read -> read.missing()
                .forEach(field ->
                        events.report(type, "needs a pointer to the %s, here or under fields".formatted(field))));
        return rule;
    }

    private Stream<Field> missing() {
        List<Field> needed = new ArrayList<>(meaning.needs());
        needed.add(Field.PAYMENT_ID);
        if (pointers.containsKey(Field.AMOUNT) && amounts.currency() == null) {
            needed.add(Field.CURRENCY);
        }
        return needed.stream().filter(field -> !pointers.containsKey(field));
    }

    List<Reading> read(Fields event, Instant receivedAt) {
        boolean timed = pointers.containsKey(Field.TIME);
        Statement statement = new Statement(id(event, Field.PAYMENT_ID), timed ? time(event) : receivedAt);
        switch (meaning) {
            case CREATED -> statement.reached(Stage.CREATED);
            // Without times there is no telling that it came after a failure, so it counts as before.
            case PROCESSING ->
                statement.add(new Fact.Progress(Stage.PROCESSING, timed ? statement.at() : Instant.EPOCH));
            case AUTHORIZED -> statement.reached(Stage.AUTHORIZED);
            case FAILED -> failed(statement, timed);
            case CANCELED -> statement.reached(Stage.CANCELED);
            case CAPTURED -> statement.captured(amount(event));
            case RETURNED -> statement.add(new Fact.Bounced(amount(event), statement.at()));
            case REFUND_PENDING -> refund(statement, event, Outcome.PENDING);
            case REFUNDED -> refund(statement, event, Outcome.SUCCEEDED);
            case REFUND_FAILED -> refund(statement, event, Outcome.UNDONE);
            case REFUNDED_TOTAL -> statement.refundedSoFar(amount(event));
            case DISPUTE_OPENED -> dispute(statement, event, DisputeState.OPEN, Funds.UNSTATED, 0);
            case CHARGED_BACK -> dispute(statement, event, DisputeState.LOST, Funds.WITHDRAWN, 1);
            case DISPUTE_WON -> dispute(statement, event, DisputeState.WON, Funds.CLEARED, 2);
        }
        if (meaning.needs().isEmpty() && !text(event, Field.AMOUNT).isEmpty()) {
            statement.requested(amount(event));
        }
        statement.reference(Fact.ReferenceKind.ORDER, text(event, Field.ORDER_ID));
        return statement.readings();
    }

    /** The values that a repeat of the event must share. */
    Stream<String> meaningOf(Fields event) {
        return Stream.concat(Stream.of(Field.PAYMENT_ID, Field.AMOUNT, Field.CURRENCY), meaning.needs().stream())
                .filter(field -> field != Field.TIME)
                .map(field -> text(event, field));
    }

    /** Only a time can show that a failure came after an authorisation or a capture. */
    private static void failed(Statement statement, boolean timed) {
        if (timed) {
            statement.failedAndReleased();
            statement.caveat(Fact.CaveatKind.FAILURE, "");
        } else {
            statement.reached(Stage.FAILED);
        }
    }

    private void refund(Statement statement, Fields event, Outcome outcome) {
        statement.refund(id(event, Field.REFUND_ID), amount(event), outcome, Optional.empty());
    }

    /** Without times, a dispute's events count in their natural order. */
    private void dispute(Statement statement, Fields event, DisputeState state, Funds funds, int step) {
        statement.dispute(
                id(event, Field.DISPUTE_ID), amount(event), state, funds, pointers.containsKey(Field.TIME) ? 0 : step);
    }

    private Money amount(Fields event) {
        return amounts.read(event, pointer(Field.AMOUNT), pointers.get(Field.CURRENCY));
    }

    private Instant time(Fields event) {
        String text = text(event, Field.TIME);
        if (text.matches("\\d{9,10}|\\d{12,13}")) {
            long number = Long.parseLong(text);
            return number < FIRST_MILLISECONDS ? Instant.ofEpochSecond(number) : Instant.ofEpochMilli(number);
        }
        return Texts.time(text)
                .orElseThrow(() -> new UnreadableException(
                        pointer(Field.TIME) + " is neither a Unix time nor an RFC 3339 time with its offset"));
    }

    private String id(Fields event, Field field) {
        return event.pick(pointer(field)).code(pointer(field));
    }

    private String text(Fields event, Field field) {
        return pointers.containsKey(field) ? event.pick(pointer(field)).text(pointer(field)) : "";
    }

    private String pointer(Field field) {
        return requireNonNull(pointers.get(field));
    }
}
