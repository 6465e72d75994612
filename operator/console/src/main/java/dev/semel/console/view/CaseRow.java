package dev.semel.console.view;

import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.EvidenceField;
import dev.semel.ledger.query.PaymentView;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A case in a list, with the order and the amount that tell it from others of its kind. Either may be null. */
public record CaseRow(
        Cases.Case found, @Nullable String order, @Nullable String amount) {
    public static List<CaseRow> of(Sql sql, Books books, List<Cases.Case> cases) {
        return cases.stream()
                .map(found -> of(
                        found,
                        Optional.ofNullable(found.paymentId())
                                .flatMap(id -> books.payments().find(sql, List.of(found.account()), id))))
                .toList();
    }

    private static CaseRow of(Cases.Case found, Optional<PaymentView> payment) {
        Optional<String> stated = EvidenceField.of(found.evidence()).stream()
                .filter(field -> field.currency() != null && field.name().endsWith("amount"))
                .findFirst()
                .map(field -> DisplayFormat.money(((Number) field.value()).longValue(), field.currency()));
        return new CaseRow(
                found,
                payment.map(PaymentView::orderId).orElse(null),
                stated.or(() -> payment.map(known -> DisplayFormat.money(known.amount(), known.currency())))
                        .orElse(null));
    }
}
