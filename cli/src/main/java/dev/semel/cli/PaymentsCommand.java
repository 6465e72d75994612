package dev.semel.cli;

import dev.semel.admin.RefreshedPayment;
import dev.semel.api.http.FullHistory;
import dev.semel.cli.client.OperatorClient;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.core.PaymentState;
import dev.semel.ledger.query.PaymentView;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "payments",
        description = "List payments, show one with its history, or ask its provider about it.",
        subcommands = {PaymentsCommand.Listing.class, PaymentsCommand.Show.class, PaymentsCommand.Refresh.class})
final class PaymentsCommand {
    private static final String ANY_ID =
            "A payment, provider, charge, refund, order, event, invoice, subscription or customer ID, or an idempotency key.";

    @Command(name = "list", description = "List payments, newest first.")
    static final class Listing extends ListCommand {
        @Parameters(arity = "0..1", paramLabel = "ID", description = ANY_ID)
        private @Nullable String id;

        @Option(names = "--state", description = "One of ${COMPLETION-CANDIDATES}.")
        private @Nullable PaymentState state;

        @Override
        public void run() {
            Table table = new Table(
                    "PAYMENT",
                    "SOURCE",
                    "PROVIDER ID",
                    "ORDER",
                    "STATE",
                    "CURRENCY",
                    ">AMOUNT",
                    ">CAPTURED",
                    ">REFUNDED");
            list(
                    client().get("/payments").with("any_id", id).with("state", state),
                    PaymentView.class,
                    table,
                    row -> table.row(row.id(), row.source(), row.providerId(), row.orderId(), row.state())
                            .amounts(row.currency(), row.amount(), row.captured(), row.refunded()),
                    "No payments.");
        }
    }

    @Command(name = "show", description = "Show a payment with its events, transitions and journal entries.")
    static final class Show extends ClientCommand implements Runnable {
        @Parameters(paramLabel = "ID", description = ANY_ID)
        private String id = "";

        @Override
        public void run() {
            var request = client().get("/payments/%s/history", paymentId(client(), id));
            report(request.read(FullHistory.class), PaymentPrinter::history);
        }
    }

    @Command(name = "refresh", description = "Ask the provider about a payment now, and book what it says.")
    static final class Refresh extends ClientCommand implements Runnable {
        @Parameters(paramLabel = "ID", description = ANY_ID)
        private String id = "";

        @Override
        public void run() {
            var request = client().post("/payments/%s/refresh", paymentId(client(), id));
            report(request.read(RefreshedPayment.class), answer -> {
                PaymentPrinter.payment(answer.payment());
                Terminal.lines(
                        answer.changed() ? "\nThe provider's answer changed the payment." : "\nNothing changed.");
            });
        }
    }

    /** The ID of the one payment that an identifier of any kind names. */
    static String paymentId(OperatorClient client, String identifier) {
        if (identifier.isEmpty()) {
            throw new BadInputException("The identifier is empty");
        }
        var request = client.get("/payments").with("any_id", identifier).with("limit", 10);
        List<String> ids =
                request.list(PaymentView.class).stream().map(PaymentView::id).toList();
        if (ids.isEmpty()) {
            throw new OperatorException("No payment has the identifier " + identifier);
        }
        if (ids.size() > 1) {
            throw new BadInputException(
                    "Several payments have the identifier %s, among them %s. Name one; semel payments list shows them."
                            .formatted(identifier, String.join(", ", ids)));
        }
        return ids.get(0);
    }
}
