package dev.semel.providers;

import static dev.semel.providers.StripeBodies.OLD_VERSION;
import static dev.semel.providers.StripeBodies.charge;
import static dev.semel.providers.StripeBodies.event;
import static dev.semel.providers.StripeBodies.intent;
import static dev.semel.providers.StripeBodies.refund;
import static dev.semel.providers.StripeJournal.DAY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.PaymentState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds of 50.00 EUR, and debits that fail. */
class StripeHoldsTest {
    private static final long HELD = 5000;

    private final ObjectNode authorized = event("charge.succeeded", 0, charge(0, 0));

    /** One hold's life at Stripe, which keeps its own dated books. Amounts are few, so that they often coincide. */
    private static final class Model {
        final List<ObjectNode> events = new ArrayList<>();
        final List<String> books = new ArrayList<>();
        final Random random;
        final boolean oldBackend;
        final boolean oldEndpoint;
        final boolean namesRefunds;
        final boolean flagsEveryCapture;
        long captured;
        long refunded;
        long listedRelease;
        boolean ended;
        int day;

        Model(Random random) {
            this.random = random;
            oldBackend = random.nextBoolean();
            oldEndpoint = random.nextBoolean();
            namesRefunds = random.nextBoolean();
            flagsEveryCapture = random.nextBoolean();
            chargeEvent("succeeded");
            for (int captures = random.nextInt(3); captures > 0; captures--) {
                capture(1000L * (1 + random.nextInt(2)));
                chargeEvent("updated");
                intentEvent("amount_capturable_updated", "requires_capture");
                mayRefund();
            }
            if (random.nextInt(5) > 0) {
                end();
                mayRefund();
                mayRefund();
            }
        }

        void capture(long amount) {
            day++;
            captured += amount;
            if (amount > 0) {
                books.add("day %d capture %d".formatted(day, amount));
            }
        }

        void end() {
            capture(1000L * random.nextInt((int) (HELD - captured) / 1000 + 1));
            ended = true;
            listedRelease = oldBackend ? HELD - captured : 0;
            if (captured > 0) {
                chargeEvent("captured");
                intentEvent("succeeded", "succeeded");
            } else {
                intentEvent("canceled", "canceled");
            }
            if (listedRelease > 0) {
                announceRefund(listedRelease);
            }
        }

        void mayRefund() {
            long amount = 1000L * random.nextInt((int) (captured - refunded) / 1000 + 1);
            if (amount > 0) {
                day++;
                refunded += amount;
                books.add("day %d refund %d".formatted(day, amount));
                announceRefund(amount);
            }
        }

        void announceRefund(long amount) {
            chargeEvent("refunded");
            if (namesRefunds) {
                emit("refund.created", refund("re_" + day, "succeeded", amount, day * DAY));
            }
        }

        void chargeEvent(String action) {
            emit(
                    "charge." + action,
                    charge(captured, refunded + listedRelease)
                            .put("captured", captured > 0 && (ended || flagsEveryCapture))
                            .put("created", Endpoint.NOW.getEpochSecond()));
        }

        void intentEvent(String action, String status) {
            emit(
                    "payment_intent." + action,
                    intent(status, captured).put("amount_capturable", ended ? 0 : HELD - captured));
        }

        void emit(String type, ObjectNode object) {
            ObjectNode event = event(type, day * DAY + random.nextInt(2), object);
            events.add(oldEndpoint ? event.put("api_version", OLD_VERSION) : event);
        }
    }

    @Test
    void everyHoldEndsAsStripesOwnBooksSayInAnyPairOfVersions() {
        for (int seed = 0; seed < 600; seed++) {
            Model stripe = new Model(new Random(seed * 7919L));
            Collections.shuffle(stripe.events, stripe.random);
            StripeJournal journal = StripeJournal.of(stripe.events);

            assertThat(journal.movements()).as("seed %d", seed).isEqualTo(stripe.books);
            assertThat(journal.payment().doubts()).as("seed %d", seed).isEmpty();
            assertThat(journal.payment().state() == PaymentState.AUTHORIZED)
                    .as("seed %d", seed)
                    .isEqualTo(!stripe.ended && stripe.captured == 0);
        }
    }

    @Test
    void refundOfTheRestsSizeRightAfterTheCaptureIsARefund() {
        assertThat(StripeJournal.of(
                                event("charge.captured", 0, charge(3000, 0)),
                                event("charge.refunded", 2, charge(3000, 2000)),
                                event("refund.created", 2, refund("re_1", "succeeded", 2000, 2)))
                        .movements())
                .containsExactly("day 0 capture 3000", "day 0 refund 2000");
    }

    @Test
    void totalThatMayHoldTheRestIsADoubtUntilTheCapturesEventComes() {
        ObjectNode total = event("charge.refunded", DAY, charge(3000, 2500));

        assertThat(StripeJournal.of(total).payment().doubts())
                .singleElement()
                .asString()
                .contains("released");
        StripeJournal settled = StripeJournal.of(total, event("charge.captured", 0, charge(3000, 2000)));
        assertThat(settled.movements()).containsExactly("day 0 capture 3000", "day 1 refund 500");
        assertThat(settled.payment().doubts()).isEmpty();
    }

    @Test
    void refundsBalanceTransactionShowsThatItIsARelease() {
        ObjectNode release = refund("re_1", "succeeded", 2000, 0);
        release.putObject("balance_transaction").put("reporting_category", "partial_capture_reversal");

        assertThat(StripeJournal.of(
                                event("payment_intent.succeeded", DAY, intent("succeeded", 3000)),
                                event("refund.updated", DAY, release))
                        .movements())
                .containsExactly("day 1 capture 3000");
    }

    @Test
    void paidCheckoutDoesNotCaptureTheReleasedRest() {
        assertThat(StripeJournal.of(
                                event("payment_intent.succeeded", 0, intent("succeeded", 3000)),
                                event("checkout.session.completed", 1, StripeBodies.checkout("paid")))
                        .movements())
                .containsExactly("day 0 capture 3000");
    }

    @Test
    void anyOneEventThatEndsTheHoldEndsTheAuthorization() {
        ObjectNode lapsed = refund("re_1", "succeeded", HELD, 7 * DAY).put("reason", "expired_uncaptured_charge");

        assertThat(List.of(
                        event("charge.expired", 7 * DAY, charge(0, 0)),
                        event("charge.refunded", 7 * DAY, charge(0, HELD)),
                        event("refund.created", 7 * DAY, lapsed),
                        event("payment_intent.canceled", 7 * DAY, intent("canceled", 0))))
                .allSatisfy(ending -> {
                    StripeJournal journal = StripeJournal.of(authorized, ending);
                    assertThat(journal.payment().state()).isEqualTo(PaymentState.CANCELED);
                    assertThat(journal.movements()).isEmpty();
                });
    }

    @Test
    void failureEndsAnEarlierHoldAndNotTheNextAttempts() {
        ObjectNode declined = intent("requires_payment_method", 0);

        assertThat(stateOf(authorized, event("payment_intent.payment_failed", DAY, declined)))
                .isEqualTo(PaymentState.FAILED);
        assertThat(stateOf(authorized, event("payment_intent.payment_failed", 0, declined)))
                .isEqualTo(PaymentState.AUTHORIZED);
        assertThat(stateOf(
                        authorized, event("charge.updated", DAY, failedDebit().put("id", "ch_0"))))
                .isEqualTo(PaymentState.AUTHORIZED);
    }

    @Test
    void debitThatFailsAfterItSucceededGoesBackOnThatDay() {
        StripeJournal journal = StripeJournal.of(
                event("charge.failed", 40 * DAY, failedDebit()),
                event("charge.succeeded", 4 * DAY, charge(HELD, 0)),
                event("payment_intent.succeeded", 4 * DAY, intent("succeeded", HELD)));

        assertThat(journal.movements()).containsExactly("day 4 capture 5000", "day 40 capture -5000");
        assertThat(journal.payment().state()).isEqualTo(PaymentState.FAILED);
    }

    @Test
    void failedDebitTakesNothingFromTheAttemptAfterIt() {
        StripeJournal journal = StripeJournal.of(
                event("charge.pending", 0, charge(HELD, 0).put("status", "pending")),
                event("charge.failed", 4 * DAY, failedDebit()),
                event("charge.succeeded", 4 * DAY, charge(HELD, 0).put("id", "ch_2")),
                event("charge.updated", 9 * DAY, failedDebit()));

        assertThat(journal.movements()).containsExactly("day 4 capture 5000");
    }

    @Test
    void failureLongAfterTheCaptureIsInDoubtIfItDoesNotSayThatMoneyWentBack() {
        ObjectNode paid = event("payment_intent.succeeded", DAY, intent("succeeded", HELD));
        ObjectNode declined = intent("requires_payment_method", 0);

        assertThat(StripeJournal.of(paid, event("payment_intent.payment_failed", 9 * DAY, declined))
                        .payment()
                        .doubts())
                .containsExactly("a failure was reported after the capture, and the capture stays booked");
        assertThat(StripeJournal.of(paid, event("payment_intent.payment_failed", DAY + 2, declined))
                        .payment()
                        .doubts())
                .isEmpty();
    }

    @Test
    void lastOfSeveralCapturesHasTheDayOfItsUpdate() {
        StripeJournal journal = StripeJournal.of(
                event("charge.updated", 40 * DAY, charge(HELD, 0).put("created", Endpoint.NOW.getEpochSecond())),
                event("charge.updated", DAY, charge(2000, 0)));

        assertThat(journal.movements()).containsExactly("day 1 capture 2000", "day 40 capture 3000");
    }

    @Test
    void holdEndsWithTheLastOfSeveralCapturedEvents() {
        StripeJournal journal = StripeJournal.of(
                event("charge.captured", DAY, charge(2000, 0)),
                event("charge.captured", 5 * DAY, charge(3500, 1500)),
                event("charge.refunded", 5 * DAY, charge(3500, 1500)),
                event("refund.created", 5 * DAY, refund("re_1", "succeeded", 1500, 5 * DAY)));

        assertThat(journal.movements()).containsExactly("day 1 capture 2000", "day 5 capture 1500");
    }

    private static PaymentState stateOf(ObjectNode... events) {
        return StripeJournal.of(events).payment().state();
    }

    private static ObjectNode failedDebit() {
        return charge(HELD, 0).put("status", "failed").put("failure_balance_transaction", "txn_2");
    }
}
