package dev.semel.repair.cases;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.BookingResult;
import dev.semel.ledger.booking.KnownEvents;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.ledger.payloads.PayloadReader;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.Event;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.Acceptance;
import dev.semel.repair.RawAppender;
import dev.semel.topics.Cluster;
import dev.semel.topics.Envelope;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Retries and resolves one case, in an operator's name. What cannot be done is refused with {@link BadInputException}. */
public record CaseResolver(Cluster cluster, Books books, Sources sources, CaseActions actions) {
    /** What resolving a case says about money. Each enters the books as a fact. */
    public enum Decision {
        NONE,
        TAKE_REPEAT,
        ACCEPT,
        SUCCEEDED,
        FAILED,
        /** Takes SUCCEEDED or FAILED back, and opens the case again. */
        UNDO;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Whether {@link #retry} has anything to try. */
    public static boolean canRetry(CaseKind kind) {
        return switch (kind) {
            case UNREADABLE_EVENT,
                    UNDELIVERED_EVENT,
                    UNRESOLVED_PAYMENT,
                    IMPOSSIBLE_TOTALS,
                    MISSING_IN_LEDGER,
                    AMOUNT_MISMATCH,
                    REFUND_MISMATCH,
                    DOUBLE_BOOKED -> true;
            case CONFLICTING_EVENT,
                    DECISION_CONTRADICTED,
                    WITHDRAWN_CHECKOUT_PAID,
                    ORDER_PAID_TWICE,
                    UNRECOGNISED_LINE,
                    UNEXPLAINED_AMOUNT,
                    PAYOUT_LATE,
                    PAYOUT_SHORT,
                    PAYOUT_OVERPAID,
                    PAYOUT_RETURNED,
                    PAYOUT_AMBIGUOUS,
                    DUPLICATE_IN_REPORT,
                    MISSING_IN_REPORT,
                    MISSING_BATCH,
                    UNLINKED_EVENT -> false;
        };
    }

    public PayloadReader payloads() {
        return new PayloadReader(cluster);
    }

    public static String requireReason(@Nullable String reason) {
        if (reason == null || reason.isBlank() || reason.length() > Audit.LONGEST_REASON || reason.indexOf('\0') >= 0) {
            throw new BadInputException("Resolving a case needs a reason, of at most 2,000 characters");
        }
        return reason.strip();
    }

    /** Returns the result in words, for the operator. */
    public String resolve(
            Cases.Case found,
            Decision decision,
            String operator,
            String reason,
            boolean dryRun,
            PayloadReader payloads) {
        return apply(dryRun, resolution(found, decision, operator, reason, payloads));
    }

    /** Why a decision would be refused now, found by rehearsing it. Empty also if a lock keeps that from being known. */
    public Optional<String> objection(Cases.Case found, Decision decision, String operator) {
        try (PayloadReader payloads = payloads()) {
            Function<Sql, String> work = resolution(found, decision, operator, "rehearsal", payloads);
            books.database().rehearse(sql -> {
                sql.update("SET LOCAL lock_timeout = '200ms'");
                return work.apply(sql);
            });
            return Optional.empty();
        } catch (BadInputException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (OutageException e) {
            return Optional.empty();
        }
    }

    /** The same, as work for the caller's transaction. */
    public Function<Sql, String> resolution(
            Cases.Case found, Decision decision, String operator, String reason, PayloadReader payloads) {
        requireReason(reason);
        Consumer<Sql> booking = booking(found, decision, operator, reason, payloads);
        if (decision == Decision.UNDO) {
            return sql -> {
                booking.accept(sql);
                Audit.record(sql, operator, "undo decision", Map.of("case", found.id(), "reason", reason));
                return "The decision is taken back, and the outcome is unknown again. " + paymentNow(sql, found);
            };
        }
        return sql -> {
            // An outcome can still be given later, or a case that was resolved without one would block its order for
            // good.
            boolean isOutcome = decision == Decision.SUCCEEDED || decision == Decision.FAILED;
            if (Cases.close(sql, List.of(found.id()), CaseState.RESOLVED, operator, reason, books.now()) == 0
                    && !isOutcome) {
                throw new BadInputException("The case is not open");
            }
            booking.accept(sql);
            Audit.record(
                    sql, operator, "resolve case", Map.of("case", found.id(), "decision", decision, "reason", reason));
            if (decision == Decision.NONE && found.kind() == CaseKind.UNRESOLVED_PAYMENT) {
                return "Resolved. The outcome stays unknown, and blocks the order or its refunds, until you give one: semel cases resolve %s --outcome succeeded|failed --reason TEXT"
                        .formatted(found.id());
            }
            return decision == Decision.NONE ? "Resolved, and nothing booked" : "Resolved. " + paymentNow(sql, found);
        };
    }

    private Consumer<Sql> booking(
            Cases.Case found, Decision decision, String operator, String reason, PayloadReader payloads) {
        return switch (decision) {
            case NONE -> sql -> {};
            case ACCEPT -> sql -> Acceptance.accept(sql, books, found, operator);
            case TAKE_REPEAT -> {
                requireKind(found, CaseKind.CONFLICTING_EVENT, "Taking the repeat");
                ConsumerRecord<byte[], byte[]> record = payload(found, payloads);
                Evidence repeat = new EventReader(sources).read(record, Envelope.of(record), Cause.OPERATOR);
                yield sql -> KnownEvents.takeRepeat(sql, books.ledger(), repeat, operator, reason);
            }
            case UNDO -> {
                requireKind(found, CaseKind.UNRESOLVED_PAYMENT, "Undoing a decision");
                yield sql -> actions.takeBackOutcome(sql, found);
            }
            case SUCCEEDED, FAILED -> {
                requireKind(found, CaseKind.UNRESOLVED_PAYMENT, "An outcome");
                yield sql -> actions.decideOutcome(sql, found, decision == Decision.SUCCEEDED);
            }
        };
    }

    /** Returns the result in words. The case closes if its cause has gone. */
    public String retry(Cases.Case found, String operator, boolean dryRun, PayloadReader payloads) {
        if (found.state() != CaseState.OPEN) {
            throw new BadInputException("The case is not open");
        }
        if (!canRetry(found.kind())) {
            throw new BadInputException("This kind of case has nothing to retry. " + found.nextStep());
        }
        String outcome = switch (found.kind()) {
            case UNREADABLE_EVENT -> readAgain(found, payload(found, payloads), dryRun);
            case UNDELIVERED_EVENT ->
                apply(dryRun, sql -> {
                    actions.redeliver(sql, found);
                    return "Queued for the handler";
                });
            default -> askProvider(found, dryRun);
        };
        if (!dryRun) {
            books.run(sql -> Audit.record(sql, operator, "retry case", Map.of("case", found.id(), "outcome", outcome)));
        }
        return outcome;
    }

    private String readAgain(Cases.Case found, ConsumerRecord<byte[], byte[]> record, boolean dryRun) {
        Envelope envelope = Envelope.of(record);
        if (envelope.unreadable() != null) {
            return identifyAgain(found, envelope, record.value(), dryRun);
        }
        Evidence evidence = new EventReader(sources).read(record, envelope, Cause.REPLAY);
        evidence.reading(Reading.Unreadable.class).ifPresent(reading -> {
            throw stillUnreadable(reading.cause());
        });
        return apply(dryRun, sql -> {
            BookingResult booked = books.ledger().bookWhatCanBe(sql, RepeatPolicy.READ_AGAIN, List.of(evidence));
            if (!booked.failures().isEmpty()) {
                throw stillUnreadable(booked.failures().get(0).cause());
            }
            Cases.closeByItself(sql, List.of(found.id()), "The event was read again, and understood", books.now());
            return "Read again. " + paymentNow(sql, found);
        });
    }

    /** For a body in which ingest found no event ID. If one can be found now, the event is sent through the pipeline under it. */
    private String identifyAgain(Cases.Case found, Envelope envelope, byte[] body, boolean dryRun) {
        Source source = sources.of(envelope).orElseThrow(() -> stillUnreadable("no source has its account"));
        Instant now = books.now();
        List<Event> events;
        try {
            events = source.adapter().identify(new Request(Map.of(), body));
        } catch (UnreadableException e) {
            throw stillUnreadable(String.valueOf(e.getMessage()));
        }
        String cause = events.isEmpty()
                ? envelope.unreadable()
                : events.stream()
                        .map(Event::unreadable)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        if (cause != null) {
            throw stillUnreadable(cause
                    + ". A request's headers are not stored, so an event with its ID in one must be delivered again");
        }
        if (!dryRun) {
            RawAppender.append(cluster, source, events, now);
            books.run(sql -> Cases.closeByItself(
                    sql,
                    List.of(found.id()),
                    "The event was identified as " + events.get(0).id(),
                    now));
        }
        return "Identified as " + events.get(0).id() + ", and sent through the pipeline";
    }

    private String askProvider(Cases.Case found, boolean dryRun) {
        PaymentView payment = books.snapshot(sql -> payment(sql, found))
                .orElseThrow(() -> new BadInputException(
                        "The ledger has no payment to ask the provider about. " + found.nextStep()));
        if (dryRun) {
            return "The provider would be asked about " + payment.id();
        }
        try {
            actions.refresh(payment);
        } catch (OperatorException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        return "The provider was asked. " + books.snapshot(sql -> paymentNow(sql, found));
    }

    private Optional<PaymentView> payment(Sql sql, Cases.Case found) {
        return books.cases()
                .find(sql, found.id())
                .map(Cases.Case::paymentId)
                .flatMap(id -> books.payments().find(sql, List.of(found.account()), id));
    }

    private String paymentNow(Sql sql, Cases.Case found) {
        return payment(sql, found)
                .filter(payment -> payment.currency() != null)
                .map(payment -> {
                    Currency currency = Money.currency(requireNonNull(payment.currency()));
                    return "%s is %s, with %s %s captured, %s refunded and %s charged back"
                            .formatted(
                                    payment.id(),
                                    payment.state(),
                                    currency,
                                    Money.format(payment.captured(), currency),
                                    Money.format(payment.refunded(), currency),
                                    Money.format(payment.chargedBack(), currency));
                })
                .orElse("")
                .strip();
    }

    private String apply(boolean dryRun, Function<Sql, String> work) {
        return (dryRun ? books.database().rehearse(work) : books.transaction(work)).strip();
    }

    private static ConsumerRecord<byte[], byte[]> payload(Cases.Case found, PayloadReader payloads) {
        return payloads.at(
                        found.evidence() instanceof CaseEvidence.ReceivedEvent event ? event.place() : null,
                        new ProviderKey(found.account(), requireNonNull(found.eventId())))
                .orElseThrow(
                        () -> new BadInputException(
                                "Kafka no longer holds the event where it was. The raw topic keeps events longer: try semel replay --from raw."));
    }

    private static void requireKind(Cases.Case found, CaseKind kind, String decision) {
        if (found.kind() != kind) {
            throw new BadInputException(
                    "%s is for a case of kind %s, and this is %s".formatted(decision, kind, found.kind()));
        }
    }

    private static BadInputException stillUnreadable(String cause) {
        return new BadInputException("The event is still unreadable: " + cause);
    }
}
