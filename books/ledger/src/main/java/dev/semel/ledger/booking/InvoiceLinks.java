package dev.semel.ledger.booking;

import dev.semel.core.Fact;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Reading;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** The subscriptions that invoices belong to, as one batch sees them. A renewal has its subscription from its invoice. */
final class InvoiceLinks {

    private record Link(@Nested ProviderKey invoice, String subscriptionId) {}

    private static final Columns<ProviderKey> LOCKS = new Columns<ProviderKey>("invoice_locks")
            .text("invoice_id", ProviderKey::id)
            .text("account", ProviderKey::account);
    private static final Columns<Link> LINKS = new Columns<Link>("invoices")
            .text("invoice_id", row -> row.invoice().id())
            .text("account", row -> row.invoice().account())
            .text("subscription_id", Link::subscriptionId);

    private final Sql sql;
    private final Set<ProviderKey> read = new HashSet<>();
    private final Map<ProviderKey, String> stored = new HashMap<>();
    private final Map<ProviderKey, Evidence> added = new TreeMap<>();

    InvoiceLinks(Sql sql) {
        this.sql = sql;
    }

    /** Locks the invoices that a batch names, and stores its new links. Answers with the payments that these may change. */
    List<String> take(List<Evidence> batch) {
        Set<ProviderKey> named =
                batch.stream().flatMap(InvoiceLinks::invoicesIn).collect(Collectors.toCollection(TreeSet::new));
        // An update that changes nothing still locks the row.
        LOCKS.insert(
                sql, named, "ON CONFLICT (invoice_id, account) DO UPDATE SET account = excluded.account WHERE false");
        read(named);
        for (Evidence evidence : batch) {
            evidence.reading(Reading.AboutInvoice.class)
                    .map(link -> new ProviderKey(evidence.key().account(), link.invoiceId()))
                    .filter(invoice -> !stored.containsKey(invoice))
                    .ifPresent(invoice -> added.putIfAbsent(invoice, evidence));
        }
        if (added.isEmpty()) {
            return List.of();
        }
        LINKS.insert(
                sql,
                added.entrySet().stream()
                        .map(link -> new Link(link.getKey(), subscriptionIn(link.getValue())))
                        .toList(),
                "ON CONFLICT DO NOTHING");
        return sql.list(
                "SELECT id FROM payments WHERE invoice_id = ANY(?) AND merged_into IS NULL",
                String.class,
                ProviderKey.ids(added.keySet()));
    }

    private static Stream<ProviderKey> invoicesIn(Evidence evidence) {
        Stream<String> referenced = evidence.reading(Reading.AboutPayment.class).stream()
                .flatMap(reading -> reading.facts().stream())
                .flatMap(fact -> fact instanceof Fact.Reference reference && reference.kind() == ReferenceKind.INVOICE
                        ? Stream.of(reference.value())
                        : Stream.empty());
        return Stream.concat(
                        referenced,
                        evidence.reading(Reading.AboutInvoice.class).stream().map(Reading.AboutInvoice::invoiceId))
                .map(invoice -> new ProviderKey(evidence.key().account(), invoice));
    }

    /** Reads these payments' links in one statement. The caller holds the payments' locks. */
    void readFor(Stream<PaymentRow> payments) {
        read(payments.flatMap(payment -> invoiceOf(payment).stream()).toList());
    }

    private void read(Collection<ProviderKey> invoices) {
        List<ProviderKey> unread = invoices.stream().filter(read::add).toList();
        if (!unread.isEmpty()) {
            sql
                    .list(
                            "SELECT invoice_id AS id, account, subscription_id FROM invoices WHERE invoice_id = ANY(?)",
                            Link.class,
                            ProviderKey.ids(unread))
                    .stream()
                    .filter(link -> !added.containsKey(link.invoice()))
                    .forEach(link -> stored.put(link.invoice(), link.subscriptionId()));
        }
    }

    /** The event of this batch that gives the payment its subscription, if one does. */
    Optional<Evidence> newLinkOf(PaymentRow payment) {
        return invoiceOf(payment).map(added::get);
    }

    @Nullable
    String subscriptionBefore(PaymentRow payment) {
        Optional<ProviderKey> invoice = invoiceOf(payment);
        read(invoice.stream().toList());
        return invoice.isEmpty() ? payment.reference(ReferenceKind.SUBSCRIPTION) : stored.get(invoice.get());
    }

    @Nullable
    String subscriptionOf(PaymentRow payment) {
        Optional<Evidence> link = newLinkOf(payment);
        return link.isPresent() ? subscriptionIn(link.get()) : subscriptionBefore(payment);
    }

    /** Empty also where the payment names its subscription itself. */
    private static Optional<ProviderKey> invoiceOf(PaymentRow payment) {
        return Optional.ofNullable(payment.reference(ReferenceKind.INVOICE))
                .filter(invoice -> payment.reference(ReferenceKind.SUBSCRIPTION) == null)
                .map(invoice -> new ProviderKey(payment.account(), invoice));
    }

    private static String subscriptionIn(Evidence link) {
        return link.reading(Reading.AboutInvoice.class).orElseThrow().subscriptionId();
    }
}
