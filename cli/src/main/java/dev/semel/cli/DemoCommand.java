package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.cli.demo.BooksComparison;
import dev.semel.cli.demo.Checkout;
import dev.semel.cli.demo.MessyTraffic;
import dev.semel.cli.demo.Scratch;
import dev.semel.common.Json;
import dev.semel.common.Threads;
import dev.semel.core.Money;
import dev.semel.database.jobs.Upload;
import dev.semel.reconciliation.Reconciler;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.Sandbox;
import dev.semel.server.AllRoles;
import dev.semel.server.Configuration;
import dev.semel.server.DataFolder;
import dev.semel.server.Lifecycle;
import dev.semel.server.Logs;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Send messy traffic to a scratch Semel, and compare its ledger with what was really paid.")
final class DemoCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Option(names = "--seed", description = "Chooses the traffic. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Option(names = "--keep", description = "Leave it running afterwards, to look at the console.")
    private boolean keep;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Lifecycle lifetime = new Lifecycle(keep ? 0 : 1)) {
            Scratch scratch = lifetime.add(new Scratch());
            Sandbox sandbox = lifetime.add(Sandbox.builder().seed(seed).start());
            DataFolder folder = lifetime.add(DataFolder.open(scratch.folder()));
            Configuration configuration =
                    Configuration.read(folder.file("semel.yaml", () -> scratch.configuration(sandbox)));
            Logs.toFile(folder.log());
            Terminal.line("Starting Kafka, PostgreSQL and Semel in a scratch folder.");
            AllRoles.up(configuration, folder, lifetime);
            DataFolder.Running running = DataFolder.running(folder.path()).orElseThrow();
            OperatorClient client = new OperatorClient(running.url(), running.token());
            Checkout checkout = new Checkout(sandbox, configuration.settings(), scratch);

            MessyTraffic.Result sent =
                    new MessyTraffic(configuration.settings().webhooks().localUrl(), scratch).send(seed);
            boolean right = tell(sent);
            right &= tell("A shopper double-clicks", checkout.doubleClick());
            right &= tell("The provider's reply is lost", checkout.lostReply());
            sandbox.webhooks().awaitDelivered(PATIENCE);
            BooksComparison comparison = compare(
                    client,
                    Stream.concat(sent.paid().stream(), sandbox.books().payments().stream())
                            .toList(),
                    lifetime);
            print(comparison);
            JsonNode proof = VerifyCommand.verify(client);
            VerifyCommand.print(proof);
            right &= comparison.agrees() && proof.path("ok").asBoolean();
            Terminal.line(right ? "The books agree: every payment counted once." : "The books DO NOT agree.");
            right &= findsMissedRefund(client, checkout, sandbox, folder);
            if (keep) {
                Terminal.lines(
                        "\nThe console is at %s, and takes the token %s\nCommands reach it with --data %s\nCtrl-C stops it and deletes the folder."
                                .formatted(running.url(), running.token(), folder.path()));
                lifetime.awaitSignal();
            }
            return right ? 0 : 1;
        }
    }

    private static boolean tell(MessyTraffic.Result sent) {
        Terminal.lines("\nSimulated Stripe and Adyen accounts made %d payments, with refunds, declines and disputes."
                .formatted(sent.paid().size()));
        Terminal.line("Their %d events came as %d deliveries, shuffled: %d were acknowledged."
                .formatted(sent.events(), sent.deliveries(), sent.acknowledged()));
        Terminal.lines("A forger sent %d more: %d were refused.\n\n".formatted(sent.forged(), sent.forgedRefused()));
        return sent.forgedRefused() == sent.forged();
    }

    private static boolean tell(String mishap, Checkout.Story story) {
        Terminal.line("%s: %s. Debits: %d.".formatted(mishap, String.join(", then ", story.answers()), story.debits()));
        return story.debits() == 1;
    }

    private static boolean findsMissedRefund(
            OperatorClient client, Checkout checkout, Sandbox sandbox, DataFolder folder) {
        String payment = checkout.refundWithoutWebhook();
        Upload report = Uploader.send(
                client, folder.file("settlement.csv", () -> sandbox.books().settlementReport(Gateway.STRIPE)));
        JsonNode result = JobWatch.result(
                client,
                client.post(
                        "/reconciliations",
                        Json.bytes(new Reconciler.Request(Checkout.SOURCE, List.of(report), null, null, null))));
        Terminal.lines(
                "\nThen a refund's webhook is never sent. The provider's settlement report has %s lines; %s match the ledger, and %s does not:"
                        .formatted(result.path("lines"), result.path("matched"), result.path("discrepancy_count")));
        List<JsonNode> cases =
                client.get("/cases", "state", "open").path("data").valueStream().toList();
        cases.forEach(found -> Terminal.line("  %s: %s"
                .formatted(found.path("kind").asText(), found.path("summary").asText())));
        return cases.size() == 1
                && cases.get(0).path("payment_id").asText().equals(PaymentsCommand.theOne(client, payment));
    }

    /** Only once every delivery is through: a duplicate still on its way could change the result. */
    private static BooksComparison compare(OperatorClient client, List<Paid> paid, Lifecycle lifetime) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (int quiet = 0; quiet < 2 && Instant.now().isBefore(deadline); ) {
            lifetime.checkNotStopping();
            Threads.sleep(Duration.ofMillis(300));
            quiet = client.get("/status")
                            .path("stages")
                            .valueStream()
                            .allMatch(stage -> stage.path("lag").asLong() == 0)
                    ? quiet + 1
                    : 0;
        }
        return BooksComparison.of(
                paid,
                client.get("/payments", "limit", 1_000).path("data"),
                client.get("/balances").path("data"));
    }

    private static void print(BooksComparison comparison) {
        Table table =
                new Table("CURRENCY", ">CAPTURED", ">REFUNDED", ">CHARGED BACK", ">LEDGER NET", ">REALLY PAID", "");
        Set<String> currencies = new TreeSet<>(comparison.paid().keySet());
        currencies.addAll(comparison.booked().keySet());
        for (String code : currencies) {
            Currency currency = Money.currency(code);
            BooksComparison.Sums booked = comparison.booked().getOrDefault(code, BooksComparison.Sums.ZERO);
            BooksComparison.Sums paid = comparison.paid().getOrDefault(code, BooksComparison.Sums.ZERO);
            table.row(
                    code,
                    Money.format(booked.captured(), currency),
                    Money.format(booked.refunded(), currency),
                    Money.format(booked.chargedBack(), currency),
                    Money.format(booked.net(), currency),
                    Money.format(paid.net(), currency),
                    booked.equals(paid) ? "same" : "DIFFERS");
        }
        Terminal.line("");
        table.print();
        Terminal.lines("\nThe ledger holds %d payments; %d of the providers' %d have the same state and totals."
                .formatted(comparison.paymentsBooked(), comparison.paymentsAlike(), comparison.paymentsPaid()));
    }
}
