package dev.semel.api.operation;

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
            Operation.State state,
            long amount,
            String currency,
            String idempotencyKey,
            @Nullable String failureCode,
            Instant createdAt,
            @Nullable Instant nextAskAt,
            List<Try> attempts) {}

    /** The operations whose outcome is unknown. */
    public record Unknown(long count, @Nullable Instant oldest) {}

    private OperationHistory() {}

    public static List<Entry> of(Sql sql, PaymentView payment) {
        Map<String, List<Try>> attempts = new HashMap<>();
        sql.each(
                "SELECT operation_id, at, action, outcome FROM attempts WHERE operation_id = ANY(ARRAY(SELECT id FROM operations WHERE payment_id = ?)) ORDER BY at",
                row -> attempts.computeIfAbsent(row.text("operation_id"), id -> new ArrayList<>())
                        .add(new Try(row.time("at"), row.text("action"), row.text("outcome"))),
                payment.id());
        return OperationStore.of(sql, payment.id()).stream()
                .map(operation -> new Entry(
                        operation.id(),
                        operation.kind().toString(),
                        operation.state(),
                        operation.instruction().amount(),
                        operation.instruction().currency(),
                        operation.idempotencyKey(),
                        operation.progress().failure(),
                        operation.createdAt(),
                        operation.progress().nextAt(),
                        attempts.getOrDefault(operation.id(), List.of())))
                .toList();
    }

    public static Unknown unknown(Sql sql) {
        return sql.first(
                        "SELECT count(*), min(created_at) FROM operations WHERE unresolved AND state = 'UNKNOWN'",
                        row -> new Unknown(row.number("count"), row.optionalTime("min")))
                .orElseThrow();
    }
}
