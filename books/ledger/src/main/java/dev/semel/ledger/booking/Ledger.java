package dev.semel.ledger.booking;

import dev.semel.common.OperatorException;
import dev.semel.core.Fingerprint;
import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentRow;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The only way to write to the books: for webhooks, API replies, look-ups, imports and operators' decisions. */
public record Ledger(Accounts accounts, Clock clock, PaymentListener listener) {
    /** Books all of the evidence, in the caller's transaction and a fixed number of statements. */
    public BookingResult book(Sql sql, RepeatPolicy policy, List<Evidence> batch) {
        if (batch.isEmpty()) {
            return BookingResult.NOTHING;
        }
        return new Booking(sql, policy, begin(sql), listener).run(ErasedCustomers.leftOutOf(sql, batch));
    }

    Postings begin(Sql sql) {
        // A plan made while the tables were empty would otherwise scan them whole, until they are next analysed.
        long versionFloor = sql.number("SELECT version_floor, set_config('enable_seqscan', 'off', true) FROM relay");
        return new Postings(
                accounts, new InvoiceLinks(sql), clock.instant().truncatedTo(ChronoUnit.MILLIS), versionFloor);
    }

    /**
     * Brings payments and their journals into line with their facts, and returns what it did. It finds what is wrong
     * under the payments' locks, so it is safe beside live booking and safe to repeat.
     *
     * @param amounts whether a total may change
     * @param reference what the new entries and changes carry in place of an event's ID
     */
    public List<Mend> mend(Sql sql, Collection<String> paymentIds, boolean amounts, String reference) {
        Postings postings = begin(sql);
        List<Mend> mends = Mend.find(sql, PaymentRow.lock(sql, paymentIds)).stream()
                .filter(mend -> amounts || mend.keepsTotals())
                .toList();
        Set<String> changing = new HashSet<>();
        for (Mend mend : mends) {
            if (mend.changesPayment() && mend.stored().mergedInto() == null) {
                changing.add(mend.stored().id());
            } else {
                postings.book(mend, reference);
            }
        }
        if (!changing.isEmpty()) {
            DraftStore store = new DraftStore(sql, Set.of(), changing);
            for (PaymentDraft draft : store.drafts().all()) {
                ProviderKey key = new ProviderKey(draft.row().account(), reference);
                draft.reconsider(new Evidence(
                        key, "mend", Cause.OPERATOR, Fingerprint.of(1, reference), postings.now(), null, List.of()));
                draft.derive(postings);
            }
            store.write(listener);
            listener.changed(sql, List.copyOf(changing));
        }
        postings.write(sql);
        return mends;
    }

    /**
     * Like {@link #book}, but evidence that cannot be booked becomes a case and does not spoil the rest.
     *
     * @throws OperatorException if nothing at all can be booked
     */
    public BookingResult bookWhatCanBe(Sql sql, RepeatPolicy policy, List<Evidence> batch) {
        return new FailureIsolation(this, sql, policy).book(batch);
    }
}
