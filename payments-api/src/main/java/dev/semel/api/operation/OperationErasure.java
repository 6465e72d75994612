package dev.semel.api.operation;

import dev.semel.common.Json;
import dev.semel.core.operation.Instruction;
import dev.semel.database.Sql;
import dev.semel.ledger.booking.ErasedCustomers;
import dev.semel.providers.api.Call;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Takes what describes a customer out of API calls. An unresolved call may have to be sent again unchanged, so it is only
 * marked, and is cleared in the transaction that settles it.
 */
public final class OperationErasure {
    private OperationErasure() {}

    /** The account of each payment that a call named the customer for. Adyen's events never name one. */
    public static Map<String, String> accountsByPayment(Sql sql, List<String> accounts, String customer) {
        return sql.map(
                "SELECT DISTINCT payment_id, account FROM operations WHERE strpos(instruction, ?) > 0 AND account = ANY(?)",
                String.class,
                String.class,
                "\"customer\":" + Json.text(customer),
                accounts);
    }

    /** Erases all calls of these payments, which the caller has locked. Answers with those that are cleared now. */
    public static List<String> erase(Sql sql, Collection<String> paymentIds) {
        List<String> marked = sql.list(
                "UPDATE operations SET erased = true WHERE payment_id = ANY(?) AND NOT erased RETURNING id",
                String.class,
                paymentIds);
        return clearSettled(sql, marked);
    }

    public static List<String> unresolved(Sql sql, Collection<String> paymentIds) {
        return sql.list(
                "SELECT id FROM operations WHERE payment_id = ANY(?) AND unresolved ORDER BY id",
                String.class,
                paymentIds);
    }

    /** Whether a new call is an erased customer's: it names one, or continues a payment of theirs. */
    static boolean covers(Sql sql, String account, String paymentId, Instruction instruction) {
        String customer =
                instruction.charge() == null ? null : instruction.charge().customer();
        if (instruction.kind().makesPayment()) {
            return customer != null && ErasedCustomers.contains(sql, account, customer);
        }
        return sql.exists("SELECT FROM operations WHERE payment_id = ? AND erased", paymentId);
    }

    /** A cleared call is never sent again, even if an operator takes back the decision that settled it. */
    static List<String> clearSettled(Sql sql, List<String> operationIds) {
        List<Instruction> settled = sql.stream(
                        "SELECT instruction FROM operations WHERE id = ANY(?) AND NOT unresolved",
                        String.class,
                        operationIds)
                .map(stored -> Json.read(stored, Instruction.class).anonymous())
                .toList();
        List<String> ids = settled.stream().map(Instruction::operation).toList();
        sql.update(
                """
                UPDATE operations SET instruction = cleared.instruction, call = ?, next_action = NULL, resendable = false
                FROM unnest(?::text[], ?::text[]) AS cleared (operation, instruction) WHERE id = cleared.operation AND id = ANY(?)
                """, Json.text(Call.NONE), ids, settled.stream().map(Json::text).toList(), ids);
        return ids;
    }
}
