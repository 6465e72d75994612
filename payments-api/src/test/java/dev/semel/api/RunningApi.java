package dev.semel.api;

import dev.semel.api.http.Merchants;
import dev.semel.api.http.PaymentService;
import dev.semel.config.Address;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.topics.Topics;
import dev.semel.web.Listener;
import dev.semel.web.Readiness;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.function.Function;

/** The payments API on a port of the test's JVM. Webhooks go straight to its ledger. */
final class RunningApi implements Installation, AutoCloseable {
    private final TestLedger ledger;
    private final int webhookPort;
    private final int apiPort = Machine.freePort();
    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final Database writes;
    private final PaymentService payments;
    private final Listener listener;

    RunningApi(TestLedger ledger, int webhookPort) {
        this.ledger = ledger;
        this.webhookPort = webhookPort;
        Books books = ledger.books();
        writes = new Database(ledger.database(), "writes", 10);
        payments = new PaymentService(
                books.on(writes), books, ledger.sources(), ledger.settings().payments(), sql -> true, metrics);
        listener = Listener.start(
                new Address("127.0.0.1", apiPort),
                Topics.MAX_BODY_BYTES,
                new Readiness(Map::of),
                payments,
                books,
                new Merchants(ledger.settings()::credentials));
    }

    PaymentService payments() {
        return payments;
    }

    /** A second instance on the same database. */
    RunningApi twin() {
        return new RunningApi(ledger, webhookPort);
    }

    @Override
    public int webhookPort() {
        return webhookPort;
    }

    @Override
    public int apiPort() {
        return apiPort;
    }

    <T> T sql(Function<Sql, T> work) {
        return ledger.sql(work);
    }

    /** The sum of a counter's series. */
    double metric(String name) {
        return metrics.get(name).meters().stream()
                .mapToDouble(meter -> meter.measure().iterator().next().getValue())
                .sum();
    }

    @Override
    public void close() {
        listener.close();
        payments.close();
        writes.close();
    }
}
