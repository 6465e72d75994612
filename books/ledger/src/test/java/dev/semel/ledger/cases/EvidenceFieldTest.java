package dev.semel.ledger.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.Json;
import org.junit.jupiter.api.Test;

class EvidenceFieldTest {
    @Test
    void eachAmountHasItsOwnSidesCurrencyAndOtherNumbersHaveNone() {
        CaseEvidence evidence = Json.read("""
                {"provider_id": null, "movement": "capture", "movement_id": null, "occurred_at": "2026-03-01T12:00:00Z", "line": 2,
                 "report_amount": 500, "report_currency": "JPY", "ledger_amount": 4, "ledger_currency": "EUR"}
                """, CaseEvidence.class);

        assertThat(EvidenceField.of(evidence))
                .contains(
                        new EvidenceField("line", 2, null),
                        new EvidenceField("report_amount", 500, "JPY"),
                        new EvidenceField("ledger_amount", 4, "EUR"))
                .extracting(EvidenceField::name)
                .doesNotContain("provider_id");
    }

    @Test
    void totalsShareThePaymentsCurrency() {
        assertThat(EvidenceField.of(new CaseEvidence.PaymentTotals("pi_1", "EUR", 1, 2, 3)))
                .filteredOn(field -> "EUR".equals(field.currency()))
                .extracting(EvidenceField::name)
                .containsExactly("captured", "refunded", "charged_back");
    }
}
