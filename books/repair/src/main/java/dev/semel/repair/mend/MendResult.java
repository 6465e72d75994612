package dev.semel.repair.mend;

import dev.semel.core.JournalEntry;
import dev.semel.core.Movement;
import dev.semel.core.PaymentState;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.Mend;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What mending did, or would do.
 *
 * @param entries the number of new journal entries
 * @param left the number of payments that were not mended, because a total would change
 * @param payments the first of the mended payments
 * @param leftPayments the first of those that were left
 * @param months how far each month's figures move
 */
public record MendResult(
        boolean dryRun,
        long checked,
        long mended,
        long entries,
        long left,
        List<Difference> payments,
        List<Difference> leftPayments,
        List<MonthShift> months) {
    private static final int LISTED = 100;
    private static final Comparator<MonthShift> ORDER = Comparator.comparing(MonthShift::source)
            .thenComparing(MonthShift::currency)
            .thenComparing(MonthShift::month);

    /** The amounts are how far the journal's totals for the payment move. */
    public record Difference(
            String id,
            @Nullable String providerId,
            PaymentState stateBefore,
            PaymentState state,
            @Nullable String currency,
            long captured,
            long refunded,
            long chargedBack,
            int entries) {
        static Difference of(Mend mend) {
            var currency = mend.derived().totals().currency();
            return new Difference(
                    mend.stored().id(),
                    mend.stored().providerId(),
                    mend.stored().payment().state(),
                    mend.derived().state(),
                    currency == null ? null : currency.getCurrencyCode(),
                    sum(mend.entries(), Movement.CAPTURE),
                    sum(mend.entries(), Movement.REFUND),
                    sum(mend.entries(), Movement.CHARGEBACK),
                    mend.entries().size());
        }
    }

    /** {@code month} is a month in UTC, such as 2026-03. */
    public record MonthShift(
            String source, String currency, String month, long captured, long refunded, long chargedBack) {
        static MonthShift of(String source, JournalEntry entry) {
            return new MonthShift(
                    source,
                    entry.amount().currency().getCurrencyCode(),
                    YearMonth.from(entry.occurredAt().atOffset(ZoneOffset.UTC)).toString(),
                    sum(List.of(entry), Movement.CAPTURE),
                    sum(List.of(entry), Movement.REFUND),
                    sum(List.of(entry), Movement.CHARGEBACK));
        }

        MonthShift plus(MonthShift other) {
            return new MonthShift(
                    source,
                    currency,
                    month,
                    Math.addExact(captured, other.captured),
                    Math.addExact(refunded, other.refunded),
                    Math.addExact(chargedBack, other.chargedBack));
        }
    }

    static MendResult none(boolean dryRun) {
        return new MendResult(dryRun, 0, 0, 0, 0, List.of(), List.of(), List.of());
    }

    MendResult plus(int moreChecked, List<Mend> moreMended, List<Mend> moreLeft, Accounts accounts) {
        Map<MonthShift, MonthShift> shifts = new TreeMap<>(ORDER);
        months.forEach(shift -> shifts.put(shift, shift));
        long moreEntries = 0;
        for (Mend mend : moreMended) {
            for (JournalEntry entry : mend.entries()) {
                MonthShift shift = MonthShift.of(accounts.sourceOf(mend.stored().account()), entry);
                shifts.merge(shift, shift, MonthShift::plus);
                moreEntries++;
            }
        }
        shifts.values().removeIf(shift -> shift.captured() == 0 && shift.refunded() == 0 && shift.chargedBack() == 0);
        return new MendResult(
                dryRun,
                checked + moreChecked,
                mended + moreMended.size(),
                entries + moreEntries,
                left + moreLeft.size(),
                listed(payments, moreMended),
                listed(leftPayments, moreLeft),
                List.copyOf(shifts.values()));
    }

    private static List<Difference> listed(List<Difference> earlier, List<Mend> more) {
        return Stream.concat(earlier.stream(), more.stream().map(Difference::of))
                .limit(LISTED)
                .toList();
    }

    private static long sum(List<JournalEntry> entries, Movement movement) {
        return entries.stream()
                .filter(entry -> entry.movement() == movement)
                .mapToLong(JournalEntry::signedAmount)
                .reduce(0, Math::addExact);
    }
}
