package dev.semel.repair;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.NewCase;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.testing.TestConfig;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deciding and retrying the cases that events open. */
@Tag("slow")
class CaseDecisionTest {
    @AutoClose
    private static final Workshop semel = new Workshop(new TestConfig());

    @Test
    void takenRepeatReplacesTheFirstVersionAndSurvivesAReplay() {
        semel.book(paid("evt_twice", "pi_twice", 500), paid("evt_twice", "pi_twice", 900));
        JsonNode found = caseOf(CaseKind.CONFLICTING_EVENT, "evt_twice");
        Function<Boolean, JsonNode> takeRepeat =
                dryRun -> semel.decide(found, "Stripe confirms 9.00", CaseResolver.Decision.TAKE_REPEAT, dryRun);

        assertThat(takeRepeat.apply(true).at("/data/0/note").asText()).contains("EUR 9.00 captured");
        assertThat(semel.ledger.payment("pi_twice").path("captured").asLong()).isEqualTo(500);
        assertThat(takeRepeat.apply(false).at("/data/0/state").asText()).isEqualTo("resolved");

        assertThat(semel.replay(Map.of("from", "raw", "payment", "pi_twice"))
                        .path("changed")
                        .asInt())
                .isZero();
        assertThat(semel.ledger.history("pi_twice").path("journal").findValuesAsText("cause"))
                .containsExactly("webhook", "operator");
        assertThat(takeRepeat.apply(false).path("refused").asInt()).isEqualTo(1);
        assertThat(open(CaseKind.CONFLICTING_EVENT, "evt_twice")).isEmpty();
        assertThat(semel.ledger.<List<String>>sql(sql -> sql.list("SELECT audit::text FROM audit", String.class)))
                .anyMatch(entry -> entry.contains("resolve case") && entry.contains("Stripe confirms 9.00"));
        semel.assertWhole();
    }

    @Test
    void retryBooksAnEventOnceItsCauseIsMended() {
        semel.book(paid("evt_mended", "pi_mended", 300));
        // As an adapter that could not read it would have left it.
        semel.ledger.sql(
                sql -> sql.update("""
                UPDATE events SET outcome = 'UNREADABLE', facts = NULL, payment_id = NULL WHERE event_id = 'evt_mended';
                INSERT INTO cases (id, kind, account, event_id, summary, evidence, opened_at)
                SELECT '%s', 'UNREADABLE_EVENT', account, event_id, '', json_build_object('place', place), received_at FROM events WHERE event_id = 'evt_mended'
                """.formatted(NewCase.id(CaseKind.UNREADABLE_EVENT, "stripe", "evt_mended"))));

        JsonNode result =
                semel.decide(caseOf(CaseKind.UNREADABLE_EVENT, "evt_mended"), null, CaseResolver.Decision.NONE, false);

        assertThat(result.at("/data/0/state").asText()).isEqualTo("closed");
        semel.assertWhole();
    }

    private static JsonNode caseOf(CaseKind kind, String about) {
        return soon().until(() -> open(kind, about), found -> found.size() == 1).get(0);
    }

    private static List<JsonNode> open(CaseKind kind, String about) {
        return semel.ledger.cases(CaseState.OPEN, kind).stream()
                .filter(found -> found.toString().contains('"' + about + '"'))
                .toList();
    }
}
