package dev.semel.api.operation;

import dev.semel.common.Json;
import dev.semel.common.LostRaceException;
import dev.semel.core.operation.CaseReason;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationState;
import dev.semel.core.operation.OperatorDecision;
import dev.semel.database.LeasedTable;
import dev.semel.database.Sql;
import dev.semel.providers.api.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operations table. */
public final class OperationStore {
    private static final LeasedTable LEASES = new LeasedTable("operations", "lease");
    private static final String LEASE = "id, account, payment_id, lease, call";

    record Stored(
            Instruction instruction,
            String idempotencyKey,
            boolean split,
            long capturedBefore,
            Instant createdAt,
            OperationState state,
            @Nullable String failure,
            @Nullable String nextAction,
            boolean provisional,
            boolean resendable,
            int openSends,
            int asks,
            @Nullable Instant nextAt,
            @Nullable OperatorDecision decision,
            @Nullable CaseReason caseReason,
            boolean leased) {
        Operation operation() {
            return new Operation(
                    instruction,
                    idempotencyKey,
                    split,
                    capturedBefore,
                    createdAt,
                    new Operation.Status(state, failure, nextAction, provisional),
                    new Operation.Retry(resendable, openSends, asks, nextAt),
                    decision,
                    caseReason);
        }
    }

    private OperationStore() {}

    static List<Stored> of(Sql sql, String paymentId) {
        return sql.list("""
                SELECT instruction, idempotency_key, split, captured_before, created_at, state, failure, next_action, provisional,
                       resendable, open_sends, asks, next_at, decision, case_reason, lease_until > now() AS leased
                FROM operations WHERE payment_id = ? ORDER BY created_at, id
                """, Stored.class, paymentId);
    }

    public static List<String> unresolved(Sql sql, String paymentId) {
        return sql.list(
                "SELECT id FROM operations WHERE payment_id = ? AND unresolved ORDER BY created_at, id",
                String.class,
                paymentId);
    }

    static OperationLease begin(Sql sql, String account, String paymentId, Operation operation, Call call) {
        Operation.Retry retry = operation.retry();
        boolean erased = OperationErasure.covers(sql, account, paymentId, operation.instruction());
        OperationLease lease = sql.first(
                        """
                        INSERT INTO operations AS stored (id, account, payment_id, idempotency_key, split, captured_before, instruction,
                            call, created_at, state, failure, resendable, open_sends, next_at, case_reason, erased, wait_began, wait_ends, lease_until)
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, now(), now(),
                            CASE WHEN ? THEN now() + ?::interval ELSE '-infinity' END)
                        ON CONFLICT (id) DO UPDATE
                        SET captured_before = excluded.captured_before, instruction = excluded.instruction, call = excluded.call,
                            created_at = excluded.created_at, state = excluded.state, failure = excluded.failure,
                            resendable = excluded.resendable, open_sends = excluded.open_sends, asks = 0, next_at = excluded.next_at,
                            case_reason = excluded.case_reason, erased = excluded.erased, wait_began = now(), wait_ends = now(),
                            lease = stored.lease + 1, lease_until = excluded.lease_until
                        WHERE stored.state = 'NOT_RUN'
                        RETURNING\s""" + LEASE,
                        OperationLease.class,
                        operation.id(),
                        account,
                        paymentId,
                        operation.idempotencyKey(),
                        operation.split(),
                        operation.capturedBefore(),
                        Json.text(operation.instruction()),
                        Json.text(call),
                        operation.createdAt(),
                        operation.state(),
                        operation.status().failure(),
                        retry.resendable(),
                        retry.openSends(),
                        retry.nextAt(),
                        operation.caseReason(),
                        erased,
                        operation.state() == OperationState.SENDING,
                        LeasedTable.LENGTH.toString())
                .orElseThrow(() -> new LostRaceException("The operation began meanwhile"));
        if (erased && operation.state().isSettled()) {
            OperationErasure.clearSettled(sql, List.of(operation.id()));
        }
        return lease;
    }

    static void save(Sql sql, Operation operation, Instant now) {
        Operation.Status status = operation.status();
        Operation.Retry retry = operation.retry();
        boolean mustBeCleared = sql.one(
                """
                UPDATE operations SET state = ?, failure = ?, next_action = ?, provisional = ?, resendable = ?, open_sends = ?,
                    asks = ?, next_at = ?, decision = ?, case_reason = ?, woken = false,
                    wait_began = CASE WHEN next_at = ? THEN wait_began ELSE now() END,
                    wait_ends = CASE WHEN next_at = ? THEN wait_ends ELSE now() + (?::timestamptz - ?::timestamptz) END
                WHERE id = ? RETURNING erased AND NOT unresolved
                """,
                Boolean.class,
                status.state(),
                status.failure(),
                status.nextAction(),
                status.provisional(),
                retry.resendable(),
                retry.openSends(),
                retry.asks(),
                retry.nextAt(),
                operation.decision() == null ? null : Json.text(operation.decision()),
                operation.caseReason(),
                retry.nextAt(),
                retry.nextAt(),
                retry.nextAt(),
                now,
                operation.id());
        if (mustBeCleared) {
            OperationErasure.clearSettled(sql, List.of(operation.id()));
        }
    }

    public static Optional<OperationLease> take(Sql sql, String id) {
        return LEASES.take(sql, "id = ? AND unresolved", LEASE, OperationLease.class, id).stream()
                .findFirst();
    }

    public static List<OperationLease> takeDue(Sql sql, Instant now, Collection<String> exceptAccounts, int most) {
        return LEASES.take(
                sql,
                "((unresolved AND next_at <= ?) OR ((unresolved OR provisional) AND woken)) AND account <> ALL(?) ORDER BY next_at LIMIT ?",
                LEASE,
                OperationLease.class,
                now,
                exceptAccounts,
                most);
    }

    /**
     * Makes due the operations that a clock step would keep waiting: the database's clock shows that their wait is
     * over, or has itself stepped back to before the wait began. Asking early is safe, because a resend has the same key.
     */
    public static void endStretchedWaits(Sql sql, Instant now) {
        sql.update("""
                UPDATE operations SET next_at = ?, wait_began = now(), wait_ends = now()
                WHERE id = ANY(ARRAY(
                    SELECT id FROM operations
                    WHERE unresolved AND next_at > ?::timestamptz + interval '5 seconds'
                      AND (wait_ends <= now() OR wait_began > now() + interval '5 seconds')
                    FOR UPDATE SKIP LOCKED))
                """, now, now);
    }

    public static boolean isAnyDueBy(Sql sql, Instant time) {
        return sql.exists("SELECT FROM operations WHERE unresolved AND next_at <= ? LIMIT 1", time);
    }

    static void renew(Sql sql, OperationLease held) {
        LEASES.renew(sql, held.id(), held.lease());
    }

    static void release(Sql sql, OperationLease held) {
        LEASES.release(sql, held.id(), held.lease(), Duration.ZERO);
    }
}
