package dev.semel.ledger.cases;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a case records about its cause. It is stored as JSON, so a field is never renamed. Amounts are in minor units. */
public interface CaseEvidence {
    /** An unreadable or conflicting event. {@code place} is its position in Kafka. */
    record Event(
            String type,
            Instant receivedAt,
            @Nullable String place,
            @JsonInclude(NON_NULL) @Nullable String providerId,
            @JsonInclude(NON_NULL) @Nullable List<String> facts)
            implements CaseEvidence {}

    /** A payment whose totals are impossible, or whose events name no payment. */
    record PaymentTotals(
            @Nullable String providerId, @Nullable String currency, long captured, long refunded, long chargedBack)
            implements CaseEvidence {}

    /** An order that was paid twice, with the IDs of its latest payments. */
    record PaidOrder(String orderId, List<String> payments) implements CaseEvidence {}

    /** A call with no outcome. Reconciliation adds the {@code settlementLines} that may be its answer. */
    record ProviderCall(
            String operation,
            String idempotencyKey,
            Instant firstSentAt,
            int timesAsked,
            @JsonInclude(NON_NULL) @Nullable List<ReportDifference> settlementLines)
            implements CaseEvidence {}

    /** An event that the merchant's handler never accepted. */
    record FailedDelivery(
            String type, long attempts, @Nullable Instant failingSince) implements CaseEvidence {}

    /** Records that Kafka deleted before they were forwarded. */
    record LostRecords(String partition, long firstOffset, long lastOffset) implements CaseEvidence {}

    /** A movement on which a settlement report and the ledger differ. The side that lacks it has no fields. */
    @JsonInclude(NON_NULL)
    record ReportDifference(
            @JsonInclude @Nullable String providerId,
            String movement,
            @JsonInclude @Nullable String movementId,
            Instant occurredAt,
            @Nullable String file,
            @Nullable Long line,
            @Nullable String lineId,
            @Nullable String type,
            @Nullable Long reportAmount,
            @Nullable String reportCurrency,
            @Nullable Long ledgerAmount,
            @Nullable String ledgerCurrency)
            implements CaseEvidence {}
}
