package dev.semel.ledger.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaseEvidenceTest {
    /** Each line is laid out as the first release stored it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Event            | {"type":"a.b","received_at":"2026-03-01T12:00:00Z","place":null}
            Event            | {"type":"a.b","received_at":"2026-03-01T12:00:00.120Z","place":"t/0/1","provider_id":"pi_1","facts":["x"]}
            PaymentTotals    | {"provider_id":null,"currency":"EUR","captured":1,"refunded":2,"charged_back":0}
            PaidOrder        | {"order_id":"17","payments":["pay_1","pay_2"]}
            ProviderCall     | {"operation":"op_1","idempotency_key":"k","first_sent_at":"2026-03-01T12:00:00Z","times_asked":3}
            FailedDelivery   | {"type":"a.b","attempts":9,"failing_since":"2026-03-01T12:00:00Z"}
            LostRecords      | {"partition":"t-0","first_offset":0,"last_offset":4}
            ReportDifference | {"provider_id":null,"movement":"refund","movement_id":null,"occurred_at":"2026-03-01T12:00:00Z","ledger_amount":5,"ledger_currency":"EUR"}
            ReportDifference | {"provider_id":"A","movement":"capture","movement_id":"B","occurred_at":"2026-03-01T12:00:00Z","file":"r.csv","line":2,"line_id":"l","type":"Settled","report_amount":5,"report_currency":"EUR"}
            """)
    void storedJsonKeepsItsLayout(String record, String stored) throws ClassNotFoundException {
        Class<?> type = Class.forName(CaseEvidence.class.getName() + "$" + record);

        assertThat(Json.text(Json.read(stored, type))).isEqualTo(stored);
    }
}
