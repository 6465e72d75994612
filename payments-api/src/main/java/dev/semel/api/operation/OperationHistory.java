package dev.semel.api.operation;

import dev.semel.core.operation.OperationState;
import dev.semel.database.Sql;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** API calls, as a payment's history and the monitoring show them. A shopper's next step is left out, as it holds a secret. */
public final class OperationHistory {
    public record Try(Instant at, String action, String outcome) {}

    public record Entry(
            String id,
            String kind,
            OperationState state,
            long amount,
            String currency,
            String idempotencyKey,
            @Nullable String failureCode,
            Instant createdAt,
            @Nullable Instant nextAskAt,
            List<Try> attempts) {}

    /** The operations whose outcome is unknown. */
    public record Unknown(long count, @Nullable Instant oldest) {}

    record StoredTry(String operationId, Instant at, String action, String outcome) {}

    private OperationHistory() {}

    public static List<Entry> of(Sql sql, PaymentView payment) {
        Map<String, List<Try>> attempts = new HashMap<>();
        sql.list(
                        "SELECT operation_id, at, action, outcome FROM attempts WHERE operation_id = ANY(ARRAY(SELECT id FROM operations WHERE payment_id = ?)) ORDER BY at",
                        StoredTry.class,
                        payment.id())
                .forEach(row -> attempts.computeIfAbsent(row.operationId(), id -> new ArrayList<>())
                        .add(new Try(row.at(), row.action(), row.outcome())));
        return OperationStore.of(sql, payment.id()).stream()
                .map(stored -> new Entry(
                        stored.instruction().operation(),
                        stored.instruction().kind().toString(),
                        stored.state(),
                        stored.instruction().amount(),
                        stored.instruction().currency(),
                        stored.idempotencyKey(),
                        stored.failure(),
                        stored.createdAt(),
                        stored.nextAt(),
                        attempts.getOrDefault(stored.instruction().operation(), List.of())))
                .toList();
    }

    public static Unknown unknown(Sql sql) {
        return sql.first(
                        "SELECT count(*), min(created_at) AS oldest FROM operations WHERE unresolved AND state = 'UNKNOWN'",
                        Unknown.class)
                .orElseThrow();
    }
}
