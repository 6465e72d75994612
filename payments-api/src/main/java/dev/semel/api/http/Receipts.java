package dev.semel.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.operation.Operation;
import dev.semel.api.operation.Settler;
import dev.semel.common.Json;
import dev.semel.database.Sql;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.api.Reply;
import dev.semel.web.Problem;
import dev.semel.web.Responses;
import io.micronaut.http.MutableHttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The answers to writes. */
final class Receipts {
    private static final Duration WHILE_UNSETTLED = Duration.ofSeconds(2);

    /** {@code failureCode} is the provider's, where it gave one. */
    private record OperationView(
            String id,
            String kind,
            Operation.State state,
            long amount,
            @Nullable String refundId,
            @Nullable String failureCode) {}

    private record Receipt(
            @JsonUnwrapped PaymentView payment,
            OperationView operation,
            @Nullable JsonNode nextAction) {}

    private Receipts() {}

    /** 201 once the outcome is settled, and the same bytes from then on. Until then 202, with the state of the moment. */
    static MutableHttpResponse<byte[]> of(Sql sql, IdempotencyStore.Claim claim, Settler.Standing standing) {
        Operation operation = standing.operation();
        OperationView view = new OperationView(
                operation.id(),
                operation.kind().toString(),
                operation.state(),
                operation.instruction().amount(),
                operation
                        .refundIn(standing.payment())
                        .map(PaymentView.Refund::id)
                        .orElse(null),
                operation.state().isSettled() ? operation.progress().failure() : null);
        String body = Json.text(
                new Receipt(standing.payment(), view, operation.progress().nextAction()));
        return operation.state().isSettled()
                ? stored(IdempotencyStore.store(sql, claim, body))
                : Responses.json(202, body.getBytes(UTF_8))
                        .header("Retry-After", Long.toString(WHILE_UNSETTLED.toSeconds()));
    }

    static MutableHttpResponse<byte[]> stored(String answer) {
        return Responses.json(201, answer.getBytes(UTF_8));
    }

    /** For a call that is proven to have had no effect. */
    static Problem notRun(@Nullable Reply reply) {
        if (reply instanceof Reply.Rejected rejected) {
            String detail = "The provider rejected the request (%s). Nothing happened, and the key is free."
                    .formatted(rejected.code());
            Problem problem = rejected.field() == null
                    ? new Problem(400, detail)
                    : Problem.badField(rejected.field(), "is not accepted. " + detail);
            return problem.with("code", "provider_rejected").with("provider_code", rejected.code());
        }
        Reply.NotRun notRun = (Reply.NotRun) requireNonNull(reply);
        String detail = "The provider did not run the request: %s. Nothing happened, and the key is free."
                .formatted(notRun.reason());
        return notRun.needsOperator()
                ? new Problem(502, detail).with("code", "provider_refused_key")
                : new Problem(503, detail)
                        .with("code", "provider_unavailable")
                        .retryAfter(notRun.retryAfter().plusSeconds(1));
    }
}
