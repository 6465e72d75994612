package dev.semel.ledger.query;

import dev.semel.common.BadInputException;
import dev.semel.core.Money;
import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.sheets.SheetPage;
import dev.semel.sheets.SheetWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** A period of the journal as CSV, with both ends included and its times in one zone. */
public record JournalExport(List<String> within, Instant from, Instant through, JournalTime by, ZoneId zone) {
    private static final int PAGE = 5_000;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);
    private static final Pattern CURSOR =
            Pattern.compile("(\\d{1,14})\\.(\\d{1,14})\\.(\\w{1,64})\\.(\\d{1,18})\\.(\\d{1,9})");

    private record Line(
            @Nested PaymentHistory.Entry entry,
            long line,
            String account,
            @Nullable String providerId,
            @Nullable String orderId) {}

    /** The last entry written. What is booked after the export began is left out, so that no page sees half a correction. */
    private record Place(Instant began, Instant time, String paymentId, long version, long line) {
        static Place parse(String text) {
            Matcher parts = CURSOR.matcher(text);
            if (!parts.matches()) {
                throw new BadInputException("cursor must be the next_cursor of an earlier answer");
            }
            return new Place(
                    Instant.ofEpochMilli(Long.parseLong(parts.group(1))),
                    Instant.ofEpochMilli(Long.parseLong(parts.group(2))),
                    parts.group(3),
                    Long.parseLong(parts.group(4)),
                    Long.parseLong(parts.group(5)));
        }

        @Override
        public String toString() {
            return "%d.%d.%s.%d.%d".formatted(began.toEpochMilli(), time.toEpochMilli(), paymentId, version, line);
        }
    }

    public SheetPage page(Sql sql, Accounts accounts, Instant now, @Nullable String cursor) {
        Place after = cursor == null ? new Place(now, from, "", 0, 0) : Place.parse(cursor);
        SheetWriter sheet = new SheetWriter();
        if (cursor == null) {
            sheet.row(
                    "date",
                    "occurred_at",
                    "booked_at",
                    "source",
                    "sub_account",
                    "payment_id",
                    "provider_id",
                    "order_id",
                    "movement",
                    "reversal",
                    "debit",
                    "credit",
                    "amount",
                    "currency",
                    "cause",
                    "event_id",
                    "entry");
        }
        List<Line> lines = sql.list(
                """
                SELECT entry.*, p.provider_id, p.order_id
                FROM (SELECT payment_id, version, line, account, sub_account, movement, reversal, debit, credit, amount,
                             currency, cause, event_id, occurred_at, booked_at
                      FROM journal
                      WHERE account = ANY(?) AND %1$s BETWEEN ? AND ? AND booked_at <= ?
                        AND (%1$s, payment_id, version, line) > (?, ?, ?, ?)
                      ORDER BY %1$s, payment_id, version, line LIMIT ?) entry,
                     LATERAL (SELECT provider_id, order_id FROM payments WHERE id = entry.payment_id OFFSET 0) p
                ORDER BY %1$s, payment_id, version, line
                """.formatted(by.column()),
                Line.class,
                within,
                after.time(),
                through,
                after.began(),
                after.time(),
                after.paymentId(),
                after.version(),
                after.line(),
                PAGE);
        lines.forEach(line -> write(sheet, line, accounts));
        if (lines.size() < PAGE) {
            return new SheetPage(sheet.take(), null);
        }
        Line last = lines.get(PAGE - 1);
        Place end =
                new Place(after.began(), timeOf(last.entry), last.entry.paymentId(), last.entry.version(), last.line);
        return new SheetPage(sheet.take(), end.toString());
    }

    private Instant timeOf(PaymentHistory.Entry entry) {
        return by == JournalTime.OCCURRED ? entry.occurredAt() : entry.bookedAt();
    }

    private void write(SheetWriter sheet, Line row, Accounts accounts) {
        PaymentHistory.Entry entry = row.entry();
        sheet.row(
                LocalDate.ofInstant(timeOf(entry), zone),
                TIME.format(entry.occurredAt().atZone(zone)),
                TIME.format(entry.bookedAt().atZone(zone)),
                accounts.sourceOf(row.account()),
                entry.subAccount(),
                entry.paymentId(),
                row.providerId(),
                row.orderId(),
                entry.movement(),
                entry.reversal(),
                entry.debit(),
                entry.credit(),
                BigDecimal.valueOf(
                        entry.amount(), Money.currency(entry.currency()).getDefaultFractionDigits()),
                entry.currency(),
                entry.cause(),
                entry.eventId(),
                "%s.%d.%d".formatted(entry.paymentId(), entry.version(), row.line()));
    }
}
