package dev.semel.admin;

import dev.semel.api.http.PaymentFilter;
import dev.semel.api.http.Reads;
import dev.semel.core.Money;
import dev.semel.database.Page;
import dev.semel.ledger.query.PaymentView;
import dev.semel.sheets.SheetPage;
import dev.semel.sheets.SheetWriter;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.server.types.files.StreamedFile;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All the payments that a filter finds, as CSV with amounts in major units. */
public final class PaymentsDownload {
    private static final int PAGE = 1_000;

    private PaymentsDownload() {}

    public static HttpResponse<StreamedFile> of(Reads reads, PaymentFilter filter, List<String> within) {
        return CsvDownload.of(reads.books().database(), "payments.csv", (sql, cursor) -> {
            SheetWriter sheet = new SheetWriter();
            if (cursor == null) {
                sheet.row(
                        "created_at",
                        "source",
                        "sub_account",
                        "payment_id",
                        "provider_id",
                        "order_id",
                        "state",
                        "currency",
                        "amount",
                        "captured",
                        "refunded",
                        "charged_back");
            }
            Page<PaymentView> page = reads.payments(sql, filter, within, cursor, PAGE);
            page.data()
                    .forEach(payment -> sheet.row(
                            payment.createdAt(),
                            payment.source(),
                            payment.subAccount(),
                            payment.id(),
                            payment.providerId(),
                            payment.orderId(),
                            payment.state(),
                            payment.currency(),
                            major(payment, payment.amount()),
                            major(payment, payment.captured()),
                            major(payment, payment.refunded()),
                            major(payment, payment.chargedBack())));
            return new SheetPage(sheet.take(), page.nextCursor());
        });
    }

    private static @Nullable BigDecimal major(PaymentView payment, long minorUnits) {
        String currency = payment.currency();
        return currency == null ? null : Money.inMajorUnits(BigInteger.valueOf(minorUnits), Money.currency(currency));
    }
}
