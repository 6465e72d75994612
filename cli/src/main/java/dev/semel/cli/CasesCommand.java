package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cases",
        description = "Work through whatever needs a person.",
        subcommands = {
            CasesCommand.Listing.class,
            CasesCommand.Show.class,
            CasesCommand.Retry.class,
            CasesCommand.Resolve.class,
            CasesCommand.Undo.class
        })
final class CasesCommand {
    private CasesCommand() {}

    @Command(name = "list", description = "List open cases, newest first.")
    static final class Listing implements Runnable {
        @Mixin
        private Service service = new Service();

        @Mixin
        private Paging paging = new Paging();

        @Option(names = "--state", description = "One of ${COMPLETION-CANDIDATES}. Default: open.")
        private CaseState state = CaseState.OPEN;

        @Option(names = "--all", description = "Cases in every state.")
        private boolean all;

        @Option(names = "--kind", description = "One of ${COMPLETION-CANDIDATES}.")
        private @Nullable CaseKind kind;

        @Override
        public void run() {
            service.report(paging.get(service.client(), "/cases", "state", all ? null : state, "kind", kind), page -> {
                Table table = new Table("CASE", "KIND", "STATE", "SOURCE", "OPENED", "SUMMARY");
                page.path("data")
                        .forEach(found -> table.row(
                                found.path("id"),
                                found.path("kind"),
                                found.path("state"),
                                found.path("source"),
                                Cells.time(found.path("opened_at")),
                                found.path("summary")));
                Paging.print(page, table, all ? "No cases." : "No " + state + " cases.");
            });
        }
    }

    @Command(name = "show", description = "Show a case with its evidence and the next step.")
    static final class Show implements Runnable {
        @Mixin
        private Service service = new Service();

        @Parameters(paramLabel = "CASE", description = "The case's ID.")
        private String id = "";

        @Override
        public void run() {
            service.report(service.client().get("/cases/" + OperatorClient.segment(id)), CasesCommand::print);
        }
    }

    @Command(
            name = "retry",
            description =
                    "Try again what failed: read the event, ask the provider, or call the handler. Exits 1 if any could not be.")
    static final class Retry implements Callable<Integer> {
        @Mixin
        private CaseChoice cases = new CaseChoice();

        @Override
        public Integer call() {
            return cases.run("retry", Json.object());
        }
    }

    @Command(
            name = "resolve",
            description =
                    "Close cases in your name. Money is booked only with one of the decisions below. Exits 1 if any could not be closed.")
    static final class Resolve implements Callable<Integer> {
        private enum Outcome {
            SUCCEEDED,
            FAILED
        }

        private static final class Decision {
            @Option(
                    names = "--take-repeat",
                    description = "For a conflicting event: book the repeat in place of the first version.")
            private boolean takeRepeat;

            @Option(names = "--accept", description = "For a settlement discrepancy: book the report's line.")
            private boolean accept;

            @Option(
                    names = "--outcome",
                    description =
                            "For an unresolved payment: succeeded or failed, as the provider has confirmed to you.")
            private @Nullable Outcome outcome;

            String word() {
                return takeRepeat
                        ? "take_repeat"
                        : accept
                                ? "accept"
                                : outcome == null ? "none" : outcome.name().toLowerCase(Locale.ROOT);
            }
        }

        @Mixin
        private CaseChoice cases = new CaseChoice();

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Why. It is kept with the case and in the audit log.")
        private String reason = "";

        @CommandLine.ArgGroup
        private Decision decision = new Decision();

        @Override
        public Integer call() {
            return cases.run("resolve", Json.object().put("reason", reason).put("decision", decision.word()));
        }
    }

    @Command(
            name = "undo",
            description =
                    "Take back the outcome that an operator gave an unresolved payment, and open its case again. Exits 1 if that could not be done.")
    static final class Undo implements Callable<Integer> {
        @Mixin
        private CaseChoice cases = new CaseChoice();

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Why. It is kept in the audit log.")
        private String reason = "";

        @Override
        public Integer call() {
            return cases.run("resolve", Json.object().put("reason", reason).put("decision", "undo"));
        }
    }

    private static void print(JsonNode found) {
        Table fields = Table.ofFields()
                .field("Case", found.path("id"))
                .field("Kind", found.path("kind"))
                .field("State", found.path("state"))
                .field("Source", found.path("source"))
                .row("Opened", Cells.time(found.path("opened_at")))
                .field("Event", found.path("event_id"))
                .field("Payment", found.path("payment_id"))
                .field("Summary", found.path("summary"));
        JsonNode evidence = found.path("evidence");
        evidence.properties().forEach(item -> {
            String label = "  " + item.getKey().replace('_', ' ');
            Cases.currencyOf(evidence, item.getKey())
                    .ifPresentOrElse(
                            currency -> fields.row(label, Cells.amount(item.getValue(), currency)),
                            () -> fields.field(label, item.getValue()));
        });
        if (found.hasNonNull("closed_at")) {
            fields.row("Closed", Cells.time(found.path("closed_at")))
                    .field("By", found.path("closed_by"))
                    .field("Reason", found.path("reason"));
        } else {
            fields.field("Next step", found.path("next_step"));
        }
        fields.print();
        if (!found.path("booked").isEmpty()) {
            Terminal.lines("\nWhat the ledger holds:");
            PaymentPrinter.events(found.path("booked"));
        }
    }
}
