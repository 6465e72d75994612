package dev.semel.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.api.operation.OperationService;
import dev.semel.common.Json;
import dev.semel.common.RawJson;
import dev.semel.core.Ids;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationRefusal;
import dev.semel.core.operation.Reply;
import dev.semel.ledger.query.PaymentView;
import dev.semel.web.Problem;
import dev.semel.web.Responses;
import io.micronaut.http.MutableHttpResponse;
import java.time.Duration;
import java.util.TreeMap;

/** The answers to writes. */
final class Receipts {
    private static final Duration WHILE_UNSETTLED = Duration.ofSeconds(2);

    private Receipts() {}

    static String body(PaymentView payment, Operation operation) {
        Receipt.OperationView view = new Receipt.OperationView(
                operation.id(),
                operation.kind().toString(),
                operation.state(),
                operation.instruction().amount(),
                operation.kind() == OperationKind.REFUND ? Ids.refund(payment.account(), operation.id()) : null,
                operation.state().isSettled() ? operation.status().failure() : null);
        String nextAction = operation.status().nextAction();
        return Json.text(new Receipt(payment, view, nextAction == null ? null : new RawJson(nextAction)));
    }

    /** 201 once the outcome is settled, and the same bytes from then on. Until then 202, with the state of the moment. */
    static MutableHttpResponse<byte[]> response(OperationService.Next next) {
        if (next instanceof OperationService.NotRun notRun) {
            return notRun(notRun.reply()).response();
        }
        OperationService.Answer answer = (OperationService.Answer) next;
        byte[] body = answer.body().getBytes(UTF_8);
        return answer.settled()
                ? Responses.json(201, body)
                : Responses.json(202, body).header("Retry-After", Long.toString(WHILE_UNSETTLED.toSeconds()));
    }

    static Problem refused(OperationRefusal refusal) {
        String detail = refusal.message();
        Problem problem = switch (refusal.reason()) {
            case ORDER_HAS_PAYMENT -> new Problem(409, detail).with("code", "order_has_payment");
            case OPERATION_UNRESOLVED -> new Problem(409, detail).with("code", "operation_unresolved");
            case WRONG_STATE -> new Problem(409, detail).with("code", "wrong_state");
            case AMOUNT_TOO_LARGE -> new Problem(409, detail).with("code", "amount_too_large");
            case KEY_IN_USE ->
                new Problem(409, detail).with("code", "key_in_use").retryAfter(Duration.ofSeconds(1));
            case KEY_REUSED -> new Problem(422, detail).with("code", "key_reused");
            case PARTIAL_CANCELLATION -> Problem.badField("amount", detail);
            case NO_SUCH_PAYMENT -> new Problem(404, detail);
            case LEDGER_BEHIND -> Problem.unavailable(detail).with("code", "try_again");
        };
        new TreeMap<>(refusal.details()).forEach(problem::with);
        return refusal.paymentId() == null ? problem : problem.with("payment_id", refusal.paymentId());
    }

    private static Problem rejection(Reply.Rejected rejected) {
        if (rejected.code().equals(Reply.Rejected.ANOTHER_PAYMENT)) {
            return Problem.badField(
                    "details",
                    "belong to another payment, which Adyen may have completed. This payment is unchanged, and the key is free.");
        }
        String detail = "The provider rejected the request (%s). Nothing happened, and the key is free."
                .formatted(rejected.code());
        return rejected.field() == null
                ? new Problem(400, detail)
                : Problem.badField(rejected.field(), "is not accepted. " + detail);
    }

    /** For a call that is proven to have had no effect on its payment. */
    private static Problem notRun(Reply reply) {
        if (reply instanceof Reply.Rejected rejected) {
            return rejection(rejected).with("code", "provider_rejected").with("provider_code", rejected.code());
        }
        Reply.NotRun notRun = (Reply.NotRun) reply;
        String detail = "The provider did not run the request: %s. Nothing happened, and the key is free."
                .formatted(notRun.reason());
        return notRun.needsOperator()
                ? new Problem(502, detail).with("code", "provider_refused_key")
                : new Problem(503, detail)
                        .with("code", "provider_unavailable")
                        .retryAfter(notRun.retryAfter().plusSeconds(1));
    }
}
