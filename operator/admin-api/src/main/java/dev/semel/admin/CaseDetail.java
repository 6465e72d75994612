package dev.semel.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentHistory;
import java.util.List;

/**
 * A case with the ledger's events on its subject.
 *
 * @param booked the event that the case is about, or else all events of its payment
 */
public record CaseDetail(@JsonUnwrapped Cases.Case details, List<PaymentHistory.Event> booked) {
    public static CaseDetail of(Sql sql, Cases.Case found) {
        if (found.eventId() != null) {
            return new CaseDetail(
                    found,
                    PaymentHistory.event(sql, new ProviderKey(found.account(), found.eventId())).stream()
                            .toList());
        }
        return new CaseDetail(
                found, found.paymentId() == null ? List.of() : PaymentHistory.eventsOf(sql, found.paymentId()));
    }
}
