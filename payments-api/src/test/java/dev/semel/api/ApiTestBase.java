package dev.semel.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.api.operation.OperationWaker;
import dev.semel.database.Database;
import dev.semel.ledger.verify.BookCheck;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Sandbox;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.Merchant;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives each test class an API, a ledger and a sandbox of its own, and verifies the books after its last test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApiTestBase {
    static final String VISA = "pm_card_visa";

    TestLedger ledger;
    RunningApi semel;
    Sandbox sandbox;
    Merchant shop;
    private AutoCloseable webhooks;

    void configure(TestConfig config) {}

    @BeforeAll
    void start() {
        TestConfig config = new TestConfig();
        int webhookPort = Machine.freePort();
        sandbox = Merchant.startSandbox(Sandbox.builder().seed(3), config, webhookPort);
        Stream.of(Gateway.values())
                .forEach(gateway -> config.section("/sources/" + Installation.sourceOf(gateway))
                        .put("start", "2020-01-01"));
        configure(config);
        ledger = new TestLedger(config, books -> books.with(new OperationWaker()), (root, sources) -> {});
        webhooks = ledger.listen(webhookPort);
        semel = new RunningApi(ledger, webhookPort);
        shop = new Merchant(semel, sandbox);
    }

    @AfterEach
    void endFaults() {
        sandbox.faults().clear();
        sandbox.webhooks().setEnabled(true);
    }

    @AfterAll
    void stop() throws Exception {
        sandbox.close();
        webhooks.close();
        semel.close();
        try (Database database = ledger.books().database()) {
            BookCheck.Checked checked = database.snapshot(sql -> BookCheck.payments(sql, ""));
            assertThat(checked.payments()).isPositive();
            assertThat(checked.flaws()).isEmpty();
            assertThat(database.snapshot(BookCheck::balances)).isEmpty();
        }
    }
}
