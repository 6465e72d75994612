package dev.semel.api.operation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.database.LostRaceException;
import dev.semel.database.Row;
import dev.semel.database.Sql;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Instruction;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The operations table. LeaseRenewer go by the database's clock, which all instances share. */
public final class OperationStore {
    private static final String LEASE_END = "now() + interval '10 seconds'";
    private static final String FIELDS = """
            account, payment_id, idempotency_key, split, captured_before, instruction, call, created_at, state,
            resendable, failure, next_action, asks, next_at, lease, lease_until > now() AS leased
            """;
    private static final String SELECT = "SELECT " + FIELDS + "FROM operations ";
    private static final String TAKE = "UPDATE operations SET lease = lease + 1, lease_until = " + LEASE_END;

    private OperationStore() {}

    public static Optional<Operation> find(Sql sql, String id) {
        return sql.first(SELECT + "WHERE id = ?", OperationStore::read, id);
    }

    public static List<Operation> of(Sql sql, String paymentId) {
        return sql.list(SELECT + "WHERE payment_id = ? ORDER BY created_at, id", OperationStore::read, paymentId);
    }

    public static List<Operation> unresolved(Sql sql, String paymentId) {
        return sql.list(
                SELECT + "WHERE payment_id = ? AND unresolved ORDER BY created_at, id",
                OperationStore::read,
                paymentId);
    }

    /** Stores a new operation, or arms again one that never ran. */
    public static Operation begin(Sql sql, Operation operation) {
        return sql.first(
                        """
                INSERT INTO operations AS stored (id, account, payment_id, idempotency_key, split, captured_before,
                    instruction, call, created_at, state, resendable, next_at, lease_until)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CASE WHEN ? THEN %s ELSE '-infinity' END)
                ON CONFLICT (id) DO UPDATE
                SET state = excluded.state, resendable = excluded.resendable, failure = NULL, asks = 0, lease = stored.lease + 1,
                    captured_before = excluded.captured_before, created_at = excluded.created_at, call = excluded.call,
                    next_at = excluded.next_at, lease_until = excluded.lease_until
                WHERE stored.state = 'NOT_RUN'
                RETURNING %s""".formatted(LEASE_END, FIELDS),
                        OperationStore::read,
                        operation.id(),
                        operation.account(),
                        operation.paymentId(),
                        operation.idempotencyKey(),
                        operation.split(),
                        operation.capturedBefore(),
                        Json.text(operation.instruction()),
                        Json.text(operation.call()),
                        operation.createdAt(),
                        operation.state(),
                        operation.progress().resendable(),
                        operation.progress().nextAt(),
                        operation.leased())
                .orElseThrow(() -> new LostRaceException("The operation began meanwhile"));
    }

    /** Under its payment's lock. */
    public static void save(Sql sql, Operation operation) {
        Operation.Progress progress = operation.progress();
        sql.update(
                """
                UPDATE operations SET state = ?, resendable = ?, failure = ?, next_action = ?, asks = ?, next_at = ?, woken = false
                WHERE id = ?
                """,
                progress.state(),
                progress.resendable(),
                progress.failure(),
                progress.nextAction() == null ? null : Json.text(progress.nextAction()),
                progress.asks(),
                progress.nextAt(),
                operation.id());
    }

    public static Optional<Operation> take(Sql sql, String id) {
        return sql.first(
                TAKE + " WHERE id = ? AND unresolved AND lease_until <= now() RETURNING " + FIELDS,
                OperationStore::read,
                id);
    }

    public static List<Operation> takeDue(Sql sql, Instant now, Collection<String> exceptAccounts, int most) {
        return sql.list(TAKE + """
                 WHERE id = ANY(ARRAY(SELECT id FROM operations WHERE unresolved AND (next_at <= ? OR woken) AND lease_until <= now()
                                        AND account <> ALL(?) ORDER BY next_at LIMIT ? FOR UPDATE SKIP LOCKED))
                RETURNING\s""" + FIELDS, OperationStore::read, now, exceptAccounts, most);
    }

    public static void renew(Sql sql, Collection<Operation> held) {
        sql.update(
                "UPDATE operations SET lease_until = " + LEASE_END + """
                 WHERE id = ANY(ARRAY(SELECT id FROM operations WHERE id = ANY(?) AND id || lease = ANY(?) AND lease_until > '-infinity'
                                      FOR UPDATE SKIP LOCKED))
                """,
                held.stream().map(Operation::id).toList(),
                held.stream()
                        .map(operation -> operation.id() + operation.lease())
                        .toList());
    }

    /** False if the lease has passed to someone else. */
    public static boolean release(Sql sql, Operation held) {
        return 1
                == sql.update(
                        "UPDATE operations SET lease_until = '-infinity' WHERE id = ? AND lease = ?",
                        held.id(),
                        held.lease());
    }

    private static Operation read(Row row) {
        String nextAction = row.optionalText("next_action");
        return new Operation(
                Json.read(row.text("instruction"), Instruction.class),
                Json.read(row.text("call"), Call.class),
                row.text("account"),
                row.text("payment_id"),
                row.text("idempotency_key"),
                row.flag("split"),
                row.number("captured_before"),
                row.time("created_at"),
                new Operation.Progress(
                        row.constant("state", Operation.State.class),
                        row.flag("resendable"),
                        row.optionalText("failure"),
                        nextAction == null ? null : Json.read(nextAction, JsonNode.class),
                        (int) row.number("asks"),
                        row.optionalTime("next_at")),
                row.number("lease"),
                row.flag("leased"));
    }
}
