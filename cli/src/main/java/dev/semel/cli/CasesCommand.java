package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.amount;

import dev.semel.admin.CaseDetail;
import dev.semel.admin.CaseSelection;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.EvidenceField;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cases",
        description = "List, retry and resolve the problems that need a person.",
        subcommands = {
            CasesCommand.Listing.class,
            CasesCommand.Show.class,
            CasesCommand.Retry.class,
            CasesCommand.Resolve.class,
            CasesCommand.Undo.class
        })
final class CasesCommand {
    @Command(name = "list", description = "List open cases, newest first.")
    static final class Listing extends ListCommand {
        @Option(names = "--state", description = "One of ${COMPLETION-CANDIDATES}. Default: open.")
        private CaseState state = CaseState.OPEN;

        @Option(names = "--all", description = "Cases in every state.")
        private boolean all;

        @Option(names = "--kind", description = "One of ${COMPLETION-CANDIDATES}.")
        private @Nullable CaseKind kind;

        @Override
        public void run() {
            Table table = new Table("CASE", "KIND", "STATE", "SOURCE", "OPENED", "SUMMARY");
            list(
                    client().get("/cases").with("state", all ? null : state).with("kind", kind),
                    Cases.Case.class,
                    table,
                    row -> table.row(row.id(), row.kind(), row.state(), row.source(), row.openedAt(), row.summary()),
                    all ? "No cases." : "No " + state + " cases.");
        }
    }

    @Command(name = "show", description = "Show a case with its evidence and the next step.")
    static final class Show extends ClientCommand implements Runnable {
        @Parameters(paramLabel = "CASE", description = "The case's ID.")
        private String id = "";

        @Override
        public void run() {
            report(client().get("/cases/%s", id).read(CaseDetail.class), CasesCommand::print);
        }
    }

    /** A command that acts on the cases that its options select. */
    abstract static class Action extends ClientCommand implements Callable<Integer> {
        @Parameters(paramLabel = "CASE", description = "The cases' IDs.")
        private List<String> ids = new ArrayList<>();

        @Option(names = "--kind", description = "Instead: every open case of this kind.")
        private @Nullable CaseKind kind;

        @Option(names = "--source", paramLabel = "NAME", description = "Instead: every open case of this source.")
        private @Nullable String source;

        @Option(names = "--all", description = "Instead: every open case.")
        private boolean all;

        @Option(names = "--dry-run", description = "Change nothing, and show what would happen.")
        private boolean dryRun;

        int run(String path, @Nullable String reason, CaseResolver.Decision decision) {
            CaseSelection selection = new CaseSelection(ids, kind, source, all, reason, decision, dryRun);
            var answer = client().post(path).body(selection).runJob(CaseJob.Result.class);
            return report(answer, this::print, result -> result.refused() == 0);
        }

        private void print(CaseJob.Result result) {
            Table table = new Table("CASE", "KIND", "STATE", "");
            result.data().forEach(row -> table.row(row.id(), row.kind(), row.state(), row.note()));
            table.printOr("No open case matches.");
            Terminal.line("%s%s done, %s not."
                    .formatted(dryRun ? "Dry run, so nothing changed: " : "", result.done(), result.refused()));
        }
    }

    @Command(
            name = "retry",
            description =
                    "Try again what failed: read the event, ask the provider, or call the handler. Exits 1 if any case could not be retried.")
    static final class Retry extends Action {

        @Override
        public Integer call() {
            return run("/cases/retry", null, CaseResolver.Decision.NONE);
        }
    }

    @Command(
            name = "resolve",
            description =
                    "Close cases, recording you as the operator. Money is booked only with one of the decisions below. Exits 1 if any could not be closed.")
    static final class Resolve extends Action {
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

            CaseResolver.Decision chosen() {
                if (outcome != null) {
                    return CaseResolver.Decision.valueOf(outcome.name());
                }
                return takeRepeat
                        ? CaseResolver.Decision.TAKE_REPEAT
                        : accept ? CaseResolver.Decision.ACCEPT : CaseResolver.Decision.NONE;
            }
        }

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
            return run("/cases/resolve", reason, decision.chosen());
        }
    }

    @Command(
            name = "undo",
            description =
                    "Take back the outcome that an operator gave an unresolved payment, and open its case again. Exits 1 if that could not be done.")
    static final class Undo extends Action {

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Why. It is kept in the audit log.")
        private String reason = "";

        @Override
        public Integer call() {
            return run("/cases/resolve", reason, CaseResolver.Decision.UNDO);
        }
    }

    private static void print(CaseDetail detail) {
        Cases.Case found = detail.details();
        Table fields = Table.ofFields()
                .field("Case", found.id())
                .field("Kind", found.kind())
                .field("State", found.state())
                .field("Source", found.source())
                .field("Opened", found.openedAt())
                .field("Event", found.eventId())
                .field("Payment", found.paymentId())
                .field("Summary", found.summary());
        for (EvidenceField field : EvidenceField.of(found.evidence())) {
            Object value = field.currency() == null ? field.value() : amount((Number) field.value(), field.currency());
            fields.row("  " + field.name().replace('_', ' '), value);
        }
        if (found.closedAt() != null) {
            fields.field("Closed", found.closedAt())
                    .field("By", found.closedBy())
                    .field("Reason", found.reason());
        } else {
            fields.field("Next step", found.nextStep());
        }
        fields.print();
        if (!detail.booked().isEmpty()) {
            Terminal.lines("\nWhat the ledger holds:");
            PaymentPrinter.events(detail.booked());
        }
    }
}
