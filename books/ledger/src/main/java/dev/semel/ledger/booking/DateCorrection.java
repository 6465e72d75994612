package dev.semel.ledger.booking;

import dev.semel.core.Derivation;
import dev.semel.core.Fact;
import dev.semel.core.JournalEntry;
import dev.semel.core.Subject.Link;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.StoredFacts;
import dev.semel.ledger.query.PaymentRow;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The entries that a stored payment's journal lacks to be right on every date. Booking leaves none behind, so they
 * are found only in books that an earlier version wrote.
 */
public record DateCorrection(PaymentRow payment, BookedEntries booked, List<JournalEntry> entries) {

    /** Empty if the journal is right. */
    public static Optional<DateCorrection> of(PaymentRow payment, Derivation derived, BookedEntries booked) {
        List<JournalEntry> due = payment.link() == Link.MENTIONED ? List.of() : derived.entries();
        List<JournalEntry> entries = JournalEntry.between(booked.entries(), due);
        return entries.isEmpty() ? Optional.empty() : Optional.of(new DateCorrection(payment, booked, entries));
    }

    /** Needs one snapshot, or the payments' locks. */
    public static List<DateCorrection> find(Sql sql, List<PaymentRow> payments) {
        List<String> ids = payments.stream().map(PaymentRow::id).toList();
        Map<String, List<Fact>> facts = StoredFacts.of(sql, ids);
        Map<String, BookedEntries> booked = BookedEntries.of(sql, ids);
        return payments.stream()
                .flatMap(payment -> of(
                        payment,
                        Derivation.of(payment.providerId(), facts.getOrDefault(payment.id(), List.of())),
                        booked.getOrDefault(payment.id(), new BookedEntries()))
                        .stream())
                .toList();
    }

    /**
     * Books the corrections that change no total, and returns them. It locks the payments in the order that booking
     * does and then looks at them again, so it is safe beside live booking and safe to repeat.
     *
     * @param reference what the new entries carry in place of an event's ID
     */
    public static List<DateCorrection> book(Sql sql, Collection<String> paymentIds, String reference, Instant now) {
        List<PaymentRow> locked =
                sql.list(PaymentRow.SELECT + "WHERE id = ANY(?) ORDER BY id FOR UPDATE", PaymentRow::read, paymentIds);
        List<DateCorrection> corrections =
                find(sql, locked).stream().filter(DateCorrection::keepsTotals).toList();
        JournalWriter journal = new JournalWriter(now.truncatedTo(ChronoUnit.MILLIS));
        corrections.forEach(each -> journal.add(each.payment, each.booked, each.entries, Cause.OPERATOR, reference));
        journal.write(sql);
        return corrections;
    }

    /** If not, the journal disagrees with the facts on an amount, which is more than a wrong date. */
    public boolean keepsTotals() {
        return entries.stream()
                .collect(Collectors.toMap(DateCorrection::totalOf, JournalEntry::signedAmount, Math::addExact))
                .values()
                .stream()
                .allMatch(net -> net == 0);
    }

    /** The booked entries that it takes back in whole or in part, named as in the journal's export. */
    public List<String> misdatedEntries() {
        Set<List<Object>> takenBack = entries.stream()
                .map(entry -> List.of(totalOf(entry), entry.occurredAt(), !entry.reversal()))
                .collect(Collectors.toSet());
        return booked.lines().stream()
                .filter(line -> takenBack.contains(List.of(
                        totalOf(line.entry()),
                        line.entry().occurredAt(),
                        line.entry().reversal())))
                .map(line -> "%s.%d.%d".formatted(payment.id(), line.version(), line.number()))
                .toList();
    }

    /** Identifies the total that an entry counts towards. */
    static List<Object> totalOf(JournalEntry entry) {
        return List.of(entry.movement(), entry.amount().currency(), Optional.ofNullable(entry.subAccount()));
    }
}
