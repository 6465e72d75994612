package dev.semel.repair;

import static dev.semel.testing.StripeEvents.CREATED;
import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.StripeEvents.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.PaymentState;
import dev.semel.core.Subject;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.verify.BookCheck;
import dev.semel.ledger.verify.Flaw;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.mend.MendResult;
import dev.semel.repair.mend.MendResult.MonthShift;
import dev.semel.testing.Machine;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Corrections carry the date of what they correct, whether mending or new evidence makes them. Payments are in March. */
class MendTest {
    private static final Instant APRIL = CREATED.plus(Duration.ofDays(31));

    @AutoClose
    private static final TestLedger ledger = new TestLedger(new TestConfig());

    @AfterEach
    void theBooksAreWhole() {
        assertThat(flaws()).isEmpty();
        assertThat(ledger.sql(BookCheck::balances)).isEmpty();
    }

    @Test
    void misdatedEntryIsNamedPreviewedAndMendedOnce() {
        ledger.book(paid("evt_late", "pi_late", 4_000));
        misdate("evt_late");
        JsonNode payment = ledger.payment("pi_late");

        assertThat(flaws()).singleElement().satisfies(flaw -> {
            assertThat(flaw.kind()).isEqualTo("entry_misdated");
            assertThat(flaw.detail())
                    .contains(payment.path("id").asText() + ".1.1", "capture +40.00 EUR at " + CREATED);
        });
        assertThat(mend(true, false).months())
                .containsExactly(
                        new MonthShift("stripe", "EUR", "2026-03", 4_000, 0, 0),
                        new MonthShift("stripe", "EUR", "2026-04", -4_000, 0, 0));
        assertThat(byMonth("pi_late")).isEqualTo(Map.of("capture 2026-04", 4_000L));

        assertThat(mend(false, false).entries()).isEqualTo(2);

        assertThat(byMonth("pi_late")).isEqualTo(Map.of("capture 2026-03", 4_000L));
        assertThat(ledger.payment("pi_late")).isEqualTo(payment);
        assertThat(mend(false, false).mended()).isZero();
    }

    @Test
    void paymentThatWasMergedIntoAnotherIsMendedToo() {
        ledger.book(charged("evt_alone", "ch_merged", null, 900));
        ledger.book(with(paid("evt_merge", "pi_merged", 900), "latest_charge", "ch_merged"));
        misdate("evt_alone");

        assertThat(mend(false, false).mended()).isEqualTo(1);

        assertThat(byMonth("pi_merged")).isEqualTo(Map.of("capture 2026-03", 900L));
    }

    @Test
    void newEventMendsItsOwnPayment() {
        ledger.book(paid("evt_old", "pi_old", 700));
        misdate("evt_old");

        ledger.book(inApril(refunded("evt_new", "re_new", "ch_old", "pi_old", 200)));

        assertThat(byMonth("pi_old")).isEqualTo(Map.of("capture 2026-03", 700L, "refund 2026-04", 200L));
    }

    @Test
    void mendingBesideLiveBookingCorrectsEachEntryOnce() {
        List<String> names = IntStream.range(0, 12).mapToObj(i -> "busy" + i).toList();
        ledger.book(names.stream()
                .map(name -> paid("evt_" + name, "pi_" + name, 500))
                .toArray());
        misdate("evt_busy%");
        List<String> ids = names.stream()
                .map(name -> ledger.payment("pi_" + name).path("id").asText())
                .toList();

        Machine.inParallel(4, names, name -> {
            ledger.book(inApril(refunded("evt_re_" + name, "re_" + name, "ch_" + name, "pi_" + name, 100)));
            return ledger.sql(sql -> ledger.books().ledger().mend(sql, ids, false, "job"));
        });

        names.forEach(
                name -> assertThat(ledger.history("pi_" + name).path("journal")).hasSize(4));
    }

    @Test
    void storedStateIsRewrittenAndATotalOnlyOnRequest() {
        ledger.book(paid("evt_state", "pi_state", 300), paid("evt_total", "pi_total", 900));
        ledger.sql(sql -> sql.update("""
                UPDATE payments SET state = 'AUTHORIZED' WHERE provider_id = 'pi_state';
                UPDATE events SET facts = replace(facts, ',900,', ',600,') WHERE event_id = 'evt_total'"""));

        MendResult careful = mend(false, false);

        assertThat(careful.payments()).extracting(MendResult.Difference::state).containsExactly(PaymentState.SUCCEEDED);
        assertThat(ledger.payment("pi_state").path("state").asText()).isEqualTo("SUCCEEDED");
        assertThat(careful.leftPayments())
                .extracting(MendResult.Difference::captured)
                .containsExactly(-300L);
        assertThat(ledger.payment("pi_total").path("captured").asLong()).isEqualTo(900);

        assertThat(mend(false, true).left()).isZero();
        assertThat(byMonth("pi_total")).isEqualTo(Map.of("capture 2026-03", 600L));
    }

    @Test
    void betterDateMovesTheEntryWithoutANewVersionOfThePayment() {
        ledger.book(inApril(paid("evt_second", "pi_better", 800)));
        JsonNode payment = ledger.payment("pi_better");

        ledger.book(paid("evt_first", "pi_better", 800));

        assertThat(byMonth("pi_better")).isEqualTo(Map.of("capture 2026-03", 800L));
        assertThat(ledger.payment("pi_better")).isEqualTo(payment);
    }

    /** A replay, a repeat that is taken, and a decision that is taken back all replace evidence in this way. */
    @Test
    void replacedEvidenceIsCorrectedOnItsOwnDate() {
        replace(CREATED, List.of(new Fact.CapturedTotal(Money.of(500, "EUR"), Fact.Basis.STATED, CREATED)));

        replace(APRIL, List.of(new Fact.CapturedTotal(Money.of(900, "EUR"), Fact.Basis.STATED, CREATED)));
        assertThat(byMonth("pi_replaced")).isEqualTo(Map.of("capture 2026-03", 900L));

        replace(APRIL, List.of(new Fact.Progress(Fact.Stage.FAILED, APRIL)));
        assertThat(byMonth("pi_replaced")).isEmpty();
    }

    /** The release gave a total that a later Stripe event repeated the date of the charge, which was only authorised then. */
    @Test
    void captureThatTheReleaseDatedAtTheAuthorisationStaysOnItsOwnDate() {
        ledger.book(inApril(paid("evt_captured", "pi_manual", 600)), inApril(paid("evt_repeated", "pi_manual", 600)));
        String stored = """
                [["requested",%d,600,"EUR","INCIDENTAL"],["progress",%1$d,"AUTHORIZED"],["captured",%d,600,"EUR","STATED"]]""".formatted(APRIL.plusSeconds(9_000).toEpochMilli(), CREATED.toEpochMilli());
        ledger.sql(sql -> sql.update("UPDATE events SET facts = ? WHERE event_id = 'evt_repeated'", stored));

        assertThat(mend(false, false).mended()).isZero();
        assertThat(byMonth("pi_manual")).isEqualTo(Map.of("capture 2026-04", 600L));
    }

    private static void replace(Instant now, List<Fact> facts) {
        Subject subject = new Subject("pi_replaced", Subject.Link.NAMED, List.of());
        Evidence evidence =
                Evidence.of(new ProviderKey("stripe", "replaced"), "test", Cause.OPERATOR, now, subject, facts);
        ledger.sql(sql -> ledger.books().ledger().book(sql, RepeatPolicy.REPLACE, List.of(evidence)));
    }

    private static ObjectNode inApril(ObjectNode event) {
        return event.put("created", APRIL.getEpochSecond());
    }

    /** Leaves the entries of these events in April, as an earlier version could have. */
    private static void misdate(String eventIds) {
        ledger.sql(sql -> sql.update("""
                CREATE TEMPORARY TABLE moved ON COMMIT DROP AS TABLE journal;
                UPDATE moved SET occurred_at = '%s' WHERE event_id LIKE '%s';
                ALTER TABLE journal DISABLE TRIGGER append_only;
                DELETE FROM journal;
                ALTER TABLE journal ENABLE TRIGGER append_only;
                DELETE FROM daily_balances;
                INSERT INTO journal TABLE moved""".formatted(APRIL, eventIds)));
    }

    private static MendResult mend(boolean dryRun, boolean amounts) {
        return ledger.run(MendJob.KIND, new MendJob(ledger.books()), new MendJob.Request(dryRun, amounts))
                .result();
    }

    private static List<Flaw> flaws() {
        return ledger.sql(sql -> BookCheck.payments(sql, "")).flaws();
    }

    private static Map<String, Long> byMonth(String providerId) {
        Map<String, Long> sums = new TreeMap<>();
        for (JsonNode entry : ledger.history(providerId).path("journal")) {
            sums.merge(
                    entry.path("movement").asText().toLowerCase(Locale.ROOT) + " "
                            + entry.path("occurred_at").asText().substring(0, 7),
                    entry.path("amount").asLong() * (entry.path("reversal").asBoolean() ? -1 : 1),
                    Long::sum);
        }
        sums.values().removeIf(sum -> sum == 0);
        return sums;
    }
}
