package dev.semel.forwarder;

import static java.util.Objects.requireNonNullElse;

import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.NewCase;
import dev.semel.topics.Envelope;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The cases that forwarding opens. */
final class UndeliveredCases {
    private static final CaseKind KIND = CaseKind.UNDELIVERED_EVENT;
    private static final int LONGEST_TEXT = 255;
    /** A provider lists an event by when it happened, which may be days before a delivery got through. */
    private static final Duration PROVIDER_RETRIES = Duration.ofDays(3);

    private UndeliveredCases() {}

    /** Each giving up has a case of its own. */
    static String idOf(Delivery delivery) {
        return NewCase.id(KIND, Long.toString(delivery.handler()), delivery.eventId(), "after " + delivery.attempts());
    }

    /** The case of a change is filed under its payment, and names the webhook. */
    static NewCase givenUp(Sql sql, HandlerQueue queue, Delivery delivery, @Nullable String cause) {
        boolean isChange = MerchantChanges.isWebhook(queue.account());
        Optional<String> owner = isChange
                ? sql.first("SELECT account FROM payments WHERE id = ?", String.class, delivery.lane())
                : Optional.empty();
        return new NewCase(
                idOf(delivery),
                KIND,
                owner.orElse(queue.account()),
                delivery.eventId(),
                owner.isPresent() ? delivery.lane() : null,
                isChange
                        ? "A change did not reach the webhook %s, and its payment's later changes wait for it: %s"
                                .formatted(queue.account(), cause)
                        : "An event did not reach the handler, and its payment's later events wait for it: " + cause,
                new CaseEvidence.FailedForward(
                        delivery.type(),
                        delivery.attempts(),
                        String.valueOf(requireNonNullElse(delivery.standing().failingSince(), delivery.queuedAt()))));
    }

    static NewCase lostWithKafka(Handler handler, Delivery delivery, String topicId) {
        Instant receivedAt = requireNonNullElse(delivery.receivedAt(), delivery.queuedAt());
        return new NewCase(
                NewCase.id(
                        KIND,
                        Long.toString(delivery.handler()),
                        delivery.eventId(),
                        "lost after " + delivery.attempts(),
                        topicId),
                KIND,
                handler.account(),
                delivery.eventId(),
                null,
                "Kafka was replaced before an event reached the handler, and its payment's later events wait for it. Run semel backfill %s --since %s, or have the provider send it again."
                        .formatted(
                                handler.source(),
                                receivedAt.minus(PROVIDER_RETRIES).truncatedTo(ChronoUnit.SECONDS)),
                new CaseEvidence.FailedForward(delivery.type(), delivery.attempts(), receivedAt.toString()));
    }

    static NewCase pastRetention(
            Handler handler, HandlerQueue queue, String topicId, TopicPartition partition, long from, long until) {
        return new NewCase(
                NewCase.id(KIND, Long.toString(queue.id()), topicId, partition.toString(), Long.toString(from)),
                KIND,
                queue.account(),
                null,
                null,
                "Kafka's retention removed events before the forward role had read them, so the handler may have missed some. Retry the case to send "
                        + (handler.isWebhook() ? "their payments as they are now." : "them from the raw topic."),
                new CaseEvidence.LostOffsets(partition.toString(), from, until - 1));
    }

    /** It holds no value of the event's that PostgreSQL might refuse again. */
    static NewCase notQueued(String account, @Nullable String topic, EventFailure failure) {
        Delivery event = failure.delivery();
        return new NewCase(
                notQueuedId(event),
                KIND,
                account,
                isPlain(event.eventId()) ? event.eventId() : null,
                null,
                "An event cannot be queued for the handler, and its payment's later events go without it: "
                        + failure.cause(),
                new CaseEvidence.ReceivedEvent(
                        isPlain(event.type()) ? event.type() : "unknown",
                        requireNonNullElse(event.receivedAt(), event.queuedAt()),
                        topic == null ? null : Envelope.place(topic, event.partition(), event.recordOffset()),
                        null,
                        null));
    }

    static String notQueuedId(Delivery event) {
        return NewCase.id(KIND, Long.toString(event.handler()), event.eventId(), "not queued");
    }

    private static boolean isPlain(String text) {
        return text.length() <= LONGEST_TEXT && text.matches("\\p{Print}*");
    }
}
