package dev.semel.ledger.outbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.PaymentState;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.query.PaymentView;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new version of a payment, as the changes topic, the feed and a merchant's webhooks carry it.
 *
 * @param previousState null for a payment's first change
 * @param eventId the evidence that brought it
 */
@Schema(name = "Change")
public record PublishedChange(
        @Schema(implementation = PaymentView.class) Object payment,
        @Nullable PaymentState previousState,
        Cause cause,
        String eventId,
        long version) {

    /** Keeps any payment's change far below Kafka's limit on a record, past which it would block the outbox for good. */
    private static final int MOST_LISTED = 500;

    public static String id(String paymentId, long version) {
        return paymentId + ":" + version;
    }

    public static byte[] json(PaymentChange change) {
        PaymentView before = change.before();
        return Json.bytes(new PublishedChange(
                bounded(change.after()),
                before == null ? null : before.state(),
                change.cause(),
                change.eventId(),
                change.after().version()));
    }

    private static Object bounded(PaymentView payment) {
        if (payment.refunds().size() <= MOST_LISTED && payment.disputes().size() <= MOST_LISTED) {
            return payment;
        }
        ObjectNode shortened = ((ObjectNode) Json.tree(payment)).put("lists_shortened", true);
        shortened.set("refunds", Json.tree(last(payment.refunds())));
        return shortened.set("disputes", Json.tree(last(payment.disputes())));
    }

    private static List<?> last(List<?> items) {
        return items.subList(Math.max(0, items.size() - MOST_LISTED), items.size());
    }
}
