package dev.semel.repair;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.TestConfig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verifying finds each kind of damage to the books. */
@Tag("slow")
class VerifyTest {
    @AutoClose
    private static final Workshop semel = new Workshop(new TestConfig());

    @BeforeAll
    static void start() {
        semel.book(
                paid("evt_proof", "pi_proof", 4_000),
                refunded("evt_proof_refund", "re_proof", "ch_proof", "pi_proof", 500),
                paid("evt_odd", "pi_odd", -1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "payments | UPDATE payments SET refunded = 0 WHERE provider_id = 'pi_proof' | payment_differs",
                "events | UPDATE events SET facts = replace(facts, '4000', '4100') WHERE event_id = 'evt_proof' | payment_differs",
                "journal | UPDATE journal SET amount = 400 WHERE event_id = 'evt_proof_refund' | journal_differs",
                "journal | UPDATE journal SET debit = 'SALES' WHERE event_id = 'evt_proof_refund' | journal_differs",
                "journal | DELETE FROM journal WHERE event_id = 'evt_proof' | journal_differs",
                "daily_balances | UPDATE daily_balances SET captured = captured + 1 | balance_differs",
                "payments | DELETE FROM payments WHERE provider_id = 'pi_proof' | payment_missing",
                "transitions | DELETE FROM transitions WHERE event_id = 'evt_proof_refund' | transition_missing",
                "aliases | DELETE FROM aliases WHERE alias = 're_proof' | alias_missing",
                "events | DELETE FROM events WHERE event_id = 'evt_odd' | event_missing",
                "cases | DELETE FROM cases WHERE event_id = 'evt_odd' | case_missing"
            })
    void proofCatchesPlantedDamage(String table, String damage, String kind) {
        unguarded(table, "CREATE TABLE sound AS TABLE " + table + "; " + damage);
        try {
            assertThat(semel.verify().path("problems").findValuesAsText("kind")).contains(kind);
        } finally {
            unguarded(table, "DELETE FROM %1$s; INSERT INTO %1$s TABLE sound; DROP TABLE sound".formatted(table));
        }
        semel.assertWhole();
    }

    private static void unguarded(String table, String statements) {
        semel.ledger.sql(
                sql -> sql.update("ALTER TABLE %1$s DISABLE TRIGGER USER; %2$s; ALTER TABLE %1$s ENABLE TRIGGER USER"
                        .formatted(table, statements)));
    }
}
