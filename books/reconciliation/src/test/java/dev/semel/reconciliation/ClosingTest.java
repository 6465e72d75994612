package dev.semel.reconciliation;

import static dev.semel.reconciliation.MonthDesk.APRIL;
import static dev.semel.reconciliation.MonthDesk.MARCH;
import static dev.semel.reconciliation.MonthDesk.at;
import static dev.semel.reconciliation.MonthDesk.charge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Json;
import dev.semel.reconciliation.closing.Closing;
import dev.semel.reconciliation.closing.MonthStatement;
import dev.semel.sandbox.Gateway;
import java.time.YearMonth;
import java.time.ZoneId;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ClosingTest {
    @Test
    void aMonthClosesIfItTiesOrAReasonAcceptsIt() {
        try (MonthDesk books = new MonthDesk(new Desk(Gateway.STRIPE))) {
            books.capture("pi_1", 50_00, "03-02 10:00");
            assertThat(books.close(MARCH, null).closed()).isFalse();
            assertThat(books.closing().months().data()).isEmpty();

            books.report(charge("pi_1", "50.00", "03-02 10:00"));
            assertThat(books.close(MARCH, null).closed()).isTrue();
            assertThat(books.close(MARCH, "again"))
                    .extracting(Closing.ClosingResult::alreadyClosed)
                    .isEqualTo(true);

            books.capture("pi_2", 1_00, "04-02 10:00");
            assertThat(books.close(APRIL, "The report is lost").statement().ties())
                    .isFalse();
            assertThat(books.closing().months().data())
                    .map(month -> month.month() + " " + month.ties() + " " + month.closedBy() + " " + month.reason())
                    .containsExactly("2026-04 false finance The report is lost", "2026-03 true finance null");
            assertThatThrownBy(() -> reopen(books.closing(), MARCH, "why"))
                    .hasMessageContaining("2026-04 is closed too");
            assertThat(reopen(books.closing(), APRIL, "Found it").firstOpen()).isEqualTo("2026-04");
            assertThatThrownBy(() -> books.close(YearMonth.of(2999, 1), "early"))
                    .hasMessageContaining("has not ended");
        }
    }

    @Test
    void aLateEventGoesToTheFirstOpenMonthWithItsOwnDate() {
        try (MonthDesk books = new MonthDesk(new Desk(Gateway.STRIPE), ZoneId.of("Asia/Tokyo"))) {
            books.capture("pi_0", 1_00, "02-02 10:00");
            books.capture("pi_1", 50_00, "02-28 15:00");
            books.close(MARCH, "No reports yet");
            String february = Json.text(books.statement(MARCH.minusMonths(1)));
            String march = Json.text(books.statement(MARCH));

            books.capture("pi_2", 7_00, "03-20 10:00");
            books.report(
                    charge("pi_0", "1.00", "02-02 10:00"),
                    charge("pi_1", "50.00", "02-28 15:00"),
                    "03-20 10:00,7.00,0.30,6.70,charge,ch_2,pi_2,");

            assertThat(Json.text(books.statement(MARCH))).isEqualTo(march).contains("\"opening_balance\":100,");
            assertThat(Json.text(books.statement(MARCH.minusMonths(1))))
                    .isEqualTo(february)
                    .contains("closed_with_later_month");
            MonthStatement april = books.statement(APRIL);
            assertThat(april.ties()).isTrue();
            assertThat(april.data().get(0).movements())
                    .map(sum -> sum.kind() + " " + sum.amount() + " " + sum.late())
                    .containsExactly("CAPTURE 700 700", "FEE -30 -30");
            assertThat(april.lateEntries())
                    .hasSize(2)
                    .allMatch(entry -> entry.occurredAt().equals(at("03-20 10:00")));

            reopen(books.closing(), MARCH, "The reports have come");
            assertThat(books.differences(MARCH)).isEmpty();
            assertThat(books.timing(MARCH)).containsExactly("posted_later -670");
        }
    }

    private static Closing.ClosedMonths reopen(Closing closing, YearMonth month, String reason) {
        closing.books().run(sql -> closing.periods().reopen(sql, month, "finance", reason));
        return closing.months();
    }
}
