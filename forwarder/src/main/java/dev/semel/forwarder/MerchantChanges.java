package dev.semel.forwarder;

import static java.util.Objects.requireNonNullElse;

import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.outbox.ChangesTopic;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.outbox.PublishedChange;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The changes to a merchant's payments, for one of its webhooks. */
record MerchantChanges(String merchant, String webhook) implements Subscription {

    /** No source or account can have it in its name. */
    private static final String SEPARATOR = ":";

    static boolean isWebhook(String account) {
        return account.contains(SEPARATOR);
    }

    @Override
    public String account() {
        return merchant + SEPARATOR + webhook;
    }

    @Override
    public String topic(Topics topics) {
        return topics.changes();
    }

    /** The accounts come from the database, which has each before its first change. This process may not have reloaded yet. */
    @Override
    public Function<ConsumerRecord<byte[], byte[]>, Optional<Item>> reader(Sql sql) {
        Set<String> accounts = new HashSet<>(Accounts.stored(sql).of(merchant));
        return record -> idOf(record)
                .filter(id -> accounts.contains(Envelope.get(record.headers(), "ce_source")))
                .map(id -> new Item(
                        id, ChangesTopic.TYPE, requireNonNullElse(Envelope.get(record.headers(), "ce_subject"), id)));
    }

    @Override
    public Optional<String> idOf(ConsumerRecord<byte[], byte[]> record) {
        return Optional.ofNullable(Envelope.get(record.headers(), "ce_id"));
    }

    /** The ledger knows only each payment's latest change. */
    @Override
    public String booked() {
        return """
                SELECT p.id || ':' || p.version AS event_id, '%s' AS type, p.id AS lane, p.updated_at AS received_at
                FROM payments p JOIN accounts a USING (account)
                WHERE a.merchant = regexp_replace(h.account, ':[^:]*$', '') AND p.listed
                """.formatted(ChangesTopic.TYPE);
    }

    /** Makes a change that Kafka has lost again from the ledger. Empty if the payment has changed since. */
    Optional<byte[]> fromLedger(Sql sql, Delivery delivery) {
        Accounts accounts = Accounts.stored(sql);
        return new PaymentQueries(accounts)
                .find(sql, accounts.of(merchant), delivery.lane())
                .filter(payment ->
                        PublishedChange.id(payment.id(), payment.version()).equals(delivery.eventId()))
                .map(payment -> PublishedChange.json(new PaymentChange(payment, payment, Cause.REPLAY, "restore")));
    }
}
