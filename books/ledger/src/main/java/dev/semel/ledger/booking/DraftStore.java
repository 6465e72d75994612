package dev.semel.ledger.booking;

import static java.util.Objects.requireNonNull;

import dev.semel.common.BadInputException;
import dev.semel.common.LostRaceException;
import dev.semel.core.Subject.Link;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.events.FactCodec;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Reads and locks the payments that a batch touches, and writes what has become of them. */
final class DraftStore {
    static final Columns<PaymentRow> PAYMENTS = paymentColumns();

    private record Alias(@Nested ProviderKey name, String paymentId) {}

    /** A row of events, or else one of the journal. */
    private record EventOrEntry(
            @Nullable String eventId,
            @Nullable String facts,
            @Nested BookedEntries.Stored entry) {}

    private static final Columns<Alias> ALIASES = new Columns<Alias>("aliases")
            .text("alias", row -> row.name().id())
            .text("account", row -> row.name().account())
            .text("payment_id", Alias::paymentId);

    private final Sql sql;
    private final Map<String, PaymentDraft> byId = new TreeMap<>();
    private final Map<ProviderKey, PaymentDraft> byName = new HashMap<>();
    private final Map<ProviderKey, String> storedNames;
    private final Map<String, Instant> starts = new HashMap<>();

    /** Locks every payment that has one of the names or IDs, in sorted order, and reads its facts. */
    DraftStore(Sql sql, Set<ProviderKey> names, Set<String> paymentIds) {
        this.sql = sql;
        starts.putAll(
                sql.map("SELECT account, start FROM accounts WHERE start IS NOT NULL", String.class, Instant.class));
        storedNames = paymentsNamed(sql, ProviderKey.ids(names));
        storedNames.keySet().retainAll(names);
        Set<String> ids = new HashSet<>(paymentIds);
        ids.addAll(storedNames.values());
        if (ids.isEmpty()) {
            return;
        }
        for (PaymentRow row : PaymentRow.lock(sql, ids)) {
            if (row.mergedInto() == null) {
                byId.put(row.id(), new PaymentDraft(row, starts.get(row.account())));
            }
        }
        if (byId.size() < ids.size()) {
            throw new LostRaceException("A payment was merged meanwhile");
        }
        storedNames.forEach((name, id) -> byName.put(name, requireNonNull(byId.get(id))));
        // One statement for both, because each costs a batch a round trip.
        sql.list("""
                SELECT payment_id, event_id, facts, NULL AS version, NULL AS line, NULL AS movement, NULL AS reversal,
                       NULL AS amount, NULL AS currency, NULL AS sub_account, NULL AS occurred_at
                FROM events WHERE payment_id = ANY(?)
                UNION ALL
                SELECT payment_id, NULL, NULL, version, line, movement, reversal, amount, currency, sub_account, occurred_at
                FROM journal WHERE payment_id = ANY(?)
                """, EventOrEntry.class, ids, ids).forEach(this::load);
    }

    /** The ID of the payment that each of these provider IDs leads to, in any account. */
    static Map<ProviderKey, String> paymentsNamed(Sql sql, Collection<String> names) {
        Map<ProviderKey, String> payments = new HashMap<>();
        sql.list("SELECT alias AS id, account, payment_id FROM aliases WHERE alias = ANY(?)", Alias.class, names)
                .forEach(alias -> payments.put(alias.name(), alias.paymentId()));
        return payments;
    }

    private void load(EventOrEntry row) {
        PaymentDraft draft = requireNonNull(byId.get(row.entry().paymentId()));
        if (row.eventId() == null) {
            draft.booked().load(row.entry());
        } else {
            draft.load(row.eventId(), FactCodec.decode(row.facts()));
        }
    }

    /** The drafts share this store's maps, so {@link #write} sees what the batch did to them. */
    PaymentDrafts drafts() {
        return new PaymentDrafts(byId, byName, starts);
    }

    void write(PaymentListener listener) {
        List<PaymentRow> created = new ArrayList<>();
        List<PaymentRow> changed = new ArrayList<>();
        for (PaymentDraft draft : byId.values()) {
            boolean gone = draft.isMerged() && draft.link() == Link.MENTIONED;
            if (draft.stored() == null && !gone) {
                created.add(draft.row());
            } else if (!gone && !draft.row().equals(draft.stored())) {
                changed.add(draft.row());
            }
        }
        refuseMerged(created);
        PAYMENTS.copy(sql, created);
        PAYMENTS.replace(sql, changed, "id");
        writeAliases();
        writeMerges(listener);
        EventRow.COLUMNS.insert(
                sql,
                byId.values().stream()
                        .flatMap(draft -> draft.noteOfStart().stream())
                        .toList());
    }

    /** A payment's ID is derived from its provider's, so one that was merged into another cannot begin again. */
    private void refuseMerged(List<PaymentRow> created) {
        for (PaymentRow row : created) {
            String name = row.providerId();
            String holder = name == null ? null : storedNames.get(new ProviderKey(row.account(), name));
            if (holder != null
                    && sql.exists("SELECT FROM payments WHERE id = ? AND merged_into IS NOT NULL", row.id())) {
                throw new BadInputException(
                        "%s is named as a payment of its own, but an earlier import or event made it a charge of %s"
                                .formatted(name, holder));
            }
        }
    }

    private void writeAliases() {
        List<Alias> added = new ArrayList<>();
        Map<ProviderKey, Alias> moved = new TreeMap<>();
        for (PaymentDraft draft : byId.values()) {
            PaymentRow stored = draft.stored();
            if (stored != null && draft.isMerged()) {
                stored.aliases()
                        .forEach(name -> moved.put(
                                new ProviderKey(stored.account(), name),
                                new Alias(
                                        new ProviderKey(stored.account(), name),
                                        draft.survivor().id())));
            }
        }
        new TreeMap<>(byName).forEach((name, draft) -> {
            Alias alias = new Alias(name, draft.survivor().id());
            if (!storedNames.containsKey(name)) {
                added.add(alias);
            } else if (!alias.paymentId().equals(storedNames.get(name))) {
                moved.put(name, alias);
            }
        });
        ALIASES.copy(sql, added);
        ALIASES.replace(sql, moved.values(), "alias, account");
    }

    private void writeMerges(PaymentListener listener) {
        List<PaymentDraft> merged = byId.values().stream()
                .filter(draft -> draft.isMerged() && draft.stored() != null)
                .toList();
        if (merged.isEmpty()) {
            return;
        }
        List<String> from = merged.stream().map(PaymentDraft::id).toList();
        List<String> into = merged.stream().map(draft -> draft.survivor().id()).toList();
        sql.update("""
                UPDATE events SET payment_id = merge.survivor FROM unnest(?, ?) AS merge (merged, survivor)
                WHERE payment_id = merge.merged AND payment_id = ANY(?)
                """, from, into, from);
        listener.merged(sql, from, into);
        sql.update("DELETE FROM payments WHERE id = ANY(?) AND link = 'MENTIONED'", from);
    }

    private static Columns<PaymentRow> paymentColumns() {
        Columns<PaymentRow> columns = new Columns<PaymentRow>("payments")
                .text("id", PaymentRow::id)
                .text("account", PaymentRow::account)
                .text("provider_id", PaymentRow::providerId)
                .text("link", PaymentRow::link)
                .flag("listed", PaymentRow::listed)
                .text("merged_into", PaymentRow::mergedInto)
                .text("state", row -> row.payment().state())
                .text("currency", row -> row.payment().totals().currency())
                .number("amount", row -> row.payment().amount())
                .number("captured", row -> row.payment().totals().captured())
                .number("refunded", row -> row.payment().totals().refunded())
                .number("charged_back", row -> row.payment().totals().chargedBack())
                .text("details", PaymentRow::details)
                .time("doubtful_since", PaymentRow::doubtfulSince)
                .number("version", PaymentRow::version)
                .time("created_at", PaymentRow::createdAt)
                .time("updated_at", PaymentRow::updatedAt);
        PaymentRow.REFERENCE_COLUMNS.forEach((kind, name) -> columns.text(name, row -> row.reference(kind)));
        return columns;
    }
}
