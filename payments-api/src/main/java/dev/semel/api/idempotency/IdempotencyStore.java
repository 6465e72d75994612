package dev.semel.api.idempotency;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.LostRaceException;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The idempotency keys. The table's primary key decides who does the work. */
public final class IdempotencyStore {
    private static final int PURGED_AT_ONCE = 5_000;

    public record Claim(
            String merchant,
            String key,
            String operationId,
            Map<String, String> fingerprint,
            @Nullable String answer) {
        public List<String> differencesFrom(Claim other) {
            if (!Objects.equals(fingerprint.get("operation"), other.fingerprint.get("operation"))) {
                return List.of("operation");
            }
            return Stream.concat(fingerprint.keySet().stream(), other.fingerprint.keySet().stream())
                    .distinct()
                    .sorted()
                    .filter(field -> !Objects.equals(fingerprint.get(field), other.fingerprint.get(field)))
                    .toList();
        }
    }

    private IdempotencyStore() {}

    /** Claims the key, or else answers with the claim that holds it. */
    public static Optional<Claim> claim(Sql sql, Claim claim) {
        if (1
                == sql.update(
                        "INSERT INTO idempotency_keys (merchant, key, operation_id, fingerprint) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        claim.merchant(),
                        claim.key(),
                        claim.operationId(),
                        Json.text(claim.fingerprint()))) {
            return Optional.empty();
        }
        return Optional.of(sql.first(
                        "SELECT merchant, key, operation_id, fingerprint, answer FROM idempotency_keys WHERE merchant = ? AND key = ?",
                        Claim.class,
                        claim.merchant(),
                        claim.key())
                .orElseThrow(() -> new LostRaceException("The key was freed meanwhile")));
    }

    public static boolean isHeld(Sql sql, String merchant, String key) {
        return sql.exists("SELECT FROM idempotency_keys WHERE merchant = ? AND key = ?", merchant, key);
    }

    /** The first answer stored is the answer for good, and is the one returned. */
    public static String store(Sql sql, Claim claim, String answer) {
        return sql.first(
                        "UPDATE idempotency_keys SET answer = coalesce(answer, ?) WHERE merchant = ? AND key = ? AND operation_id = ? RETURNING answer",
                        String.class,
                        answer,
                        claim.merchant(),
                        claim.key(),
                        claim.operationId())
                .orElse(answer);
    }

    /** Takes the customer and the shopper's step out of the answers to these payments' calls. Answers with how many changed. */
    public static int removeCustomer(Sql sql, Collection<String> paymentIds, String customer) {
        int changed = 0;
        for (Claim claim : sql.list("""
                SELECT k.merchant, k.key, k.operation_id, k.fingerprint, k.answer
                FROM operations o JOIN accounts a USING (account)
                JOIN idempotency_keys k ON k.merchant = a.merchant AND k.key = o.idempotency_key AND k.operation_id = o.id
                WHERE o.payment_id = ANY(?) AND k.answer IS NOT NULL ORDER BY k.merchant, k.key
                """, Claim.class, paymentIds)) {
            ObjectNode answer = Json.read(requireNonNull(claim.answer()), ObjectNode.class);
            boolean namesCustomer = customer.equals(answer.path("customer_id").textValue());
            if (namesCustomer || answer.hasNonNull("next_action")) {
                if (namesCustomer) {
                    answer.putNull("customer_id");
                }
                changed += sql.update(
                        "UPDATE idempotency_keys SET answer = ? WHERE merchant = ? AND key = ?",
                        Json.text(answer.putNull("next_action")),
                        claim.merchant(),
                        claim.key());
            }
        }
        return changed;
    }

    public static void free(Sql sql, Claim claim) {
        sql.update(
                "DELETE FROM idempotency_keys WHERE merchant = ? AND key = ? AND operation_id = ?",
                claim.merchant(),
                claim.key(),
                claim.operationId());
    }

    /** Answers whether there may be more to purge. */
    public static boolean purge(Sql sql, Instant claimedBefore) {
        return PURGED_AT_ONCE == sql.update("""
                DELETE FROM idempotency_keys WHERE ctid = ANY(ARRAY(
                    SELECT ctid FROM idempotency_keys k
                    WHERE claimed_at < ? AND NOT EXISTS (SELECT FROM operations o WHERE o.id = k.operation_id AND unresolved)
                    LIMIT ? FOR UPDATE SKIP LOCKED))
                """, claimedBefore, PURGED_AT_ONCE);
    }
}
