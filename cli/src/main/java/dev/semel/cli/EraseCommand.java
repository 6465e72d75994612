package dev.semel.cli;

import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "erase",
        description = {
            "Erase what the database holds about a customer. The money stays in the books.",
            "It cannot be undone. Try it with --dry-run first."
        })
final class EraseCommand extends ClientCommand implements Runnable {
    @Option(
            names = "--customer",
            required = true,
            paramLabel = "ID",
            description = "A payment's customer_id, or the customer that was given to the payments API.")
    private String customer = "";

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "TEXT",
            description = "Why, for the audit log. Leave out whatever identifies the customer.")
    private String reason = "";

    @Option(
            names = "--merchant",
            paramLabel = "NAME",
            description = "Whose customer it is. The default is every merchant.")
    private @Nullable String merchant;

    @Option(names = "--dry-run", description = "Show what would be erased, and change nothing.")
    private boolean dryRun;

    @Override
    public void run() {
        var request = client().post("/erasures")
                .body(new ErasureRequest(customer, reason, merchant, dryRun))
                .within(Duration.ofMinutes(15));
        report(request.read(ErasureResult.class), EraseCommand::print);
    }

    private static void print(ErasureResult result) {
        ErasureResult.ErasedData removed = result.removed();
        if (result.dryRun()) {
            Terminal.line("This is a dry run. Nothing was changed.");
        }
        if (removed.payments().isEmpty()) {
            Terminal.line(
                    result.repeated()
                            ? "This customer was erased before, and no payment names them."
                            : "No payment names this customer. Check the ID, whose letter case matters.");
        }
        if (!removed.payments().isEmpty() || removed.cases() + removed.jobs() > 0) {
            Table rows = new Table(result.dryRun() ? "WOULD BE ERASED FROM" : "ERASED FROM", ">ROWS");
            rows.row("payments", removed.payments().size());
            rows.row("events", removed.events());
            rows.row("API calls", removed.apiCalls());
            rows.row("stored answers", removed.storedAnswers());
            rows.row("cases", removed.cases());
            rows.row("jobs", removed.jobs());
            rows.print();
        }
        if (!result.dryRun()) {
            Terminal.line(
                    "Later events are booked without this ID. The audit log names it as " + result.digest() + ".");
        }
        list(
                "These API calls are unresolved, and keep their request until they are settled:",
                result.kept().unresolvedCalls());
        list(
                "These payments keep the ID as part of another reference, such as their order ID:",
                result.kept().namedInReferences());
        Terminal.line("Kafka cannot delete single records. What it holds now remains for this long at most:");
        Table topics = new Table("TOPIC", "HOLDS", "UNTIL");
        result.kafka()
                .forEach(copy ->
                        topics.row(copy.topic(), copy.holds(), copy.until() == null ? "no limit" : copy.until()));
        topics.print();
    }

    private static void list(String heading, List<String> ids) {
        if (!ids.isEmpty()) {
            Terminal.line(heading);
            ids.forEach(id -> Terminal.line("  " + id));
        }
    }
}
