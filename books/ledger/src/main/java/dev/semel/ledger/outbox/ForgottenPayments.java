package dev.semel.ledger.outbox;

import dev.semel.common.Json;
import dev.semel.core.PaymentState;
import dev.semel.database.Sql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Payments that the changes topic knows of and a restored database does not, because their webhooks have not come. They
 * book nothing, and only keep their orders closed.
 */
public final class ForgottenPayments {
    public record Missing(
            String id, String account, @Nullable String providerId, String orderId, PaymentState state) {}

    private record Announced(
            String id,
            @Nullable String providerId,
            @Nullable String orderId,
            PaymentState state,
            boolean withdrawn,
            @Nullable String mergedInto) {}

    private record Change(Announced payment) {}

    private ForgottenPayments() {}

    /** Takes records of the changes topic in their order, so that each payment's last state stands. */
    public static void note(Sql sql, List<ConsumerRecord<byte[], byte[]>> changes) {
        Map<String, Missing> latest = new LinkedHashMap<>();
        List<String> seen = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : changes) {
            Announced payment = Json.read(record.value(), Change.class).payment();
            seen.add(payment.id());
            latest.remove(payment.id());
            if (payment.orderId() != null && payment.mergedInto() == null && !payment.withdrawn()) {
                String account =
                        new String(record.headers().lastHeader("ce_source").value(), StandardCharsets.UTF_8);
                latest.put(
                        payment.id(),
                        new Missing(payment.id(), account, payment.providerId(), payment.orderId(), payment.state()));
            }
        }
        sql.update("DELETE FROM forgotten_payments WHERE id = ANY(?)", seen);
        sql.update("""
                INSERT INTO forgotten_payments SELECT * FROM json_populate_recordset(NULL::forgotten_payments, ?::json)
                ON CONFLICT DO NOTHING
                """, Json.text(latest.values()));
    }

    /** Drops those that the books have again. */
    public static void prune(Sql sql) {
        sql.update(
                "DELETE FROM forgotten_payments f WHERE NOT EXISTS (SELECT FROM missing_payments m WHERE m.id = f.id)");
    }

    public static List<Missing> missing(Sql sql, int most) {
        return sql.list(
                "SELECT id, account, provider_id, order_id, state FROM missing_payments ORDER BY id LIMIT ?",
                Missing.class,
                most);
    }

    /** Lets the payment's order be paid again. False if there is no such payment. */
    public static boolean dismiss(Sql sql, String id) {
        return 1 == sql.update("DELETE FROM forgotten_payments WHERE id = ?", id);
    }
}
