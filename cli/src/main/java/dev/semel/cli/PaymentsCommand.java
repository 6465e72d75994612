package dev.semel.cli;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.core.PaymentState;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "payments",
        description = "List payments, show one with its history, or ask its provider about it.",
        subcommands = {PaymentsCommand.Listing.class, PaymentsCommand.Show.class, PaymentsCommand.Refresh.class})
final class PaymentsCommand {
    private static final String ANY_ID =
            "A payment, provider, charge, refund, order, event, invoice, subscription or customer ID, or an idempotency key.";

    private PaymentsCommand() {}

    @Command(name = "list", description = "List payments, newest first.")
    static final class Listing implements Runnable {
        @Mixin
        private Service service = new Service();

        @Mixin
        private Paging paging = new Paging();

        @Parameters(arity = "0..1", paramLabel = "ID", description = ANY_ID)
        private @Nullable String id;

        @Option(names = "--state", description = "One of ${COMPLETION-CANDIDATES}.")
        private @Nullable PaymentState state;

        @Override
        public void run() {
            service.report(
                    paging.get(service.client(), "/payments", "any_id", id, "state", state), PaymentPrinter::list);
        }
    }

    @Command(name = "show", description = "Show a payment with its events, transitions and journal entries.")
    static final class Show implements Runnable {
        @Mixin
        private Service service = new Service();

        @Parameters(paramLabel = "ID", description = ANY_ID)
        private String id = "";

        @Override
        public void run() {
            OperatorClient client = service.client();
            service.report(client.get("/payments/" + theOne(client, id) + "/history"), PaymentPrinter::history);
        }
    }

    @Command(name = "refresh", description = "Ask the provider about a payment now, and book what it says.")
    static final class Refresh implements Runnable {
        @Mixin
        private Service service = new Service();

        @Parameters(paramLabel = "ID", description = ANY_ID)
        private String id = "";

        @Override
        public void run() {
            OperatorClient client = service.client();
            service.report(client.post("/payments/" + theOne(client, id) + "/refresh", new byte[0]), answer -> {
                PaymentPrinter.payment(answer.path("payment"));
                Terminal.lines(
                        answer.path("changed").asBoolean()
                                ? "\nThe provider's answer changed the payment."
                                : "\nNothing changed.");
            });
        }
    }

    /** The ID of the one payment that an identifier of any kind names. */
    static String theOne(OperatorClient client, String identifier) {
        if (identifier.isEmpty()) {
            throw new BadInputException("The identifier is empty");
        }
        List<String> ids = client.get("/payments", "any_id", identifier, "limit", 10)
                .path("data")
                .valueStream()
                .map(payment -> payment.path("id").asText())
                .toList();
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
