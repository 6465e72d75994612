package dev.semel.api;

import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Merchant.path;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.Subject;
import dev.semel.database.Sql;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Machine;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Decisions as the first release stored them, taken through the migration that followed it. */
@Tag("slow")
class EarlierDecisionsTest extends ApiTestBase {
    private static final String MIGRATION = "platform/database/src/main/resources/db/semel/V10__operation_machine.sql";

    @Test
    void theyAreHeldToTodaysRules() {
        sandbox.webhooks().setEnabled(false);
        sandbox.faults().setRate(Fault.LOST_REQUEST, 1);
        JsonNode neverCaptured = unresolved(Gateway.ADYEN_MANUAL);
        JsonNode refused = unresolved(Gateway.ADYEN_AUTOMATIC);
        JsonNode right = unresolved(Gateway.ADYEN_AUTOMATIC);
        JsonNode undecided = unresolved(Gateway.ADYEN_AUTOMATIC);

        semel.sql(sql -> {
            sql.update("LOCK payments, operations");
            Stream.of(neverCaptured, refused, right).forEach(payment -> decideAsTheReleaseDid(sql, payment));
            Subject named = new Subject("PSP1", Subject.Link.NAMED, List.of(), operationOf(refused));
            book(
                    sql,
                    refused,
                    "refusal",
                    "AUTHORISATION",
                    Cause.WEBHOOK,
                    named,
                    new Fact.Progress(Fact.Stage.FAILED, Instant.now()));
            sql.update("""
                    ALTER TABLE operations DROP open_sends, DROP decision, DROP provisional, DROP case_reason;
                    CREATE INDEX operations_unresolved ON operations (payment_id) WHERE unresolved;
                    CREATE INDEX operations_woken ON operations (id) WHERE unresolved AND woken""");
            return sql.update(Machine.io(() -> Files.readString(Machine.ROOT.resolve(MIGRATION))));
        });

        soon().until(() -> !semel.<Boolean>sql(sql -> sql.exists("SELECT FROM operations WHERE woken")));
        assertThat(Stream.of(neverCaptured, refused, right, undecided)
                        .map(payment ->
                                semel.get(path(payment, "")).path("state").asText()))
                .containsExactly("AUTHORIZED", "FAILED", "SUCCEEDED", "UNKNOWN");
        assertThat(paymentsWithOpen(CaseKind.DECISION_CONTRADICTED))
                .containsExactly(refused.path("id").asText());
        assertThat(paymentsWithOpen(CaseKind.UNRESOLVED_PAYMENT))
                .containsExactly(undecided.path("id").asText());
    }

    private JsonNode unresolved(Gateway gateway) {
        JsonNode payment = shop.pay(fresh(), order(gateway, VISA)).json();
        semel.sql(sql -> sql.update(
                "UPDATE operations SET created_at = created_at - interval '8 days', next_at = now() WHERE id = ?",
                operationOf(payment)));
        soon().until(() -> paymentsWithOpen(CaseKind.UNRESOLVED_PAYMENT)
                .contains(payment.path("id").asText()));
        return payment;
    }

    private void decideAsTheReleaseDid(Sql sql, JsonNode payment) {
        String operation = operationOf(payment);
        String caseId = NewCase.id(CaseKind.UNRESOLVED_PAYMENT, operation);
        Money amount = Money.of(
                payment.path("amount").asLong(), payment.path("currency").asText());
        Cases.close(sql, List.of(caseId), CaseState.RESOLVED, "operator", "Confirmed", Instant.now());
        book(
                sql,
                payment,
                caseId,
                "operator.decision",
                Cause.OPERATOR,
                Subject.ofOperation(operation),
                new Fact.CapturedTotal(amount, Fact.Basis.ASSUMED, Instant.now()));
        sql.update(
                "UPDATE operations SET state = 'SUCCEEDED', resendable = false, next_at = NULL, woken = false WHERE id = ?",
                operation);
    }

    private void book(Sql sql, JsonNode payment, String id, String type, Cause cause, Subject subject, Fact fact) {
        ProviderKey key = new ProviderKey(
                ledger.sources().require(payment.path("source").asText()).account(), id);
        ledger.books()
                .ledger()
                .book(
                        sql,
                        RepeatPolicy.FIRST_WINS,
                        List.of(Evidence.of(key, type, cause, Instant.now(), subject, List.of(fact))));
    }

    private List<String> paymentsWithOpen(CaseKind kind) {
        return ledger.cases(CaseState.OPEN, kind).stream()
                .map(found -> found.path("payment_id").asText())
                .toList();
    }

    private static String operationOf(JsonNode payment) {
        return payment.at("/operation/id").asText();
    }
}
