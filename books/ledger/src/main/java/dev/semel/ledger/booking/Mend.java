package dev.semel.ledger.booking;

import dev.semel.core.Derivation;
import dev.semel.core.Fact;
import dev.semel.core.JournalEntry;
import dev.semel.core.Payment;
import dev.semel.core.Subject.Link;
import dev.semel.database.Sql;
import dev.semel.ledger.events.StoredFacts;
import dev.semel.ledger.query.PaymentRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a stored payment and its journal need in order to agree with the payment's facts. Booking leaves no such
 * difference, so one means that an earlier version wrote the payment, or that the database was damaged.
 *
 * @param derived the payment as its facts give it
 * @param entries the entries that its journal lacks
 */
public record Mend(PaymentRow stored, Payment derived, BookedEntries booked, List<JournalEntry> entries) {

    /** One for each of the payments that needs mending. The caller holds a snapshot, or the payments' locks. */
    public static List<Mend> find(Sql sql, List<PaymentRow> payments) {
        List<String> ids = payments.stream().map(PaymentRow::id).toList();
        Map<String, List<Fact>> facts = StoredFacts.of(sql, ids);
        Map<String, BookedEntries> booked = BookedEntries.of(sql, ids);
        return payments.stream()
                .map(row -> of(
                        row,
                        facts.getOrDefault(row.id(), List.of()),
                        booked.getOrDefault(row.id(), new BookedEntries())))
                .filter(mend -> mend.changesPayment() || !mend.entries.isEmpty())
                .toList();
    }

    private static Mend of(PaymentRow stored, List<Fact> facts, BookedEntries booked) {
        Derivation derivation = Derivation.of(stored.providerId(), facts);
        List<JournalEntry> due = stored.link() == Link.MENTIONED ? List.of() : derivation.entries();
        return new Mend(stored, derivation.payment(), booked, JournalEntry.between(booked.entries(), due));
    }

    public boolean changesPayment() {
        return !derived.equals(stored.payment());
    }

    /** Whether it leaves every total of the payment and of its journal as it is. */
    public boolean keepsTotals() {
        return derived.totals().equals(stored.payment().totals())
                && entries.stream()
                        .collect(Collectors.toMap(Mend::totalOf, JournalEntry::signedAmount, Math::addExact))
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
                .map(line -> "%s.%d.%d".formatted(stored.id(), line.version(), line.number()))
                .toList();
    }

    /** Identifies the total that an entry counts towards. */
    static List<Object> totalOf(JournalEntry entry) {
        return List.of(entry.movement(), entry.amount().currency(), Optional.ofNullable(entry.subAccount()));
    }
}
