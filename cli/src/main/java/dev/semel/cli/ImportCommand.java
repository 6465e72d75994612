package dev.semel.cli;

import dev.semel.cli.client.InputFiles;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.ImportTotals;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Load the opening totals of payments made before Semel, from Stripe's payments export or from CSV with the columns "
                    + "provider_id, created_at, currency, amount, captured and refunded.",
            "Importing a file again changes nothing. Exit 1 if a payment does not add up or, in a dry run, if one made since the source's start differs from the ledger."
        },
        subcommands = ImportCommand.Undo.class)
final class ImportCommand extends ClientCommand implements Callable<Integer> {
    @Command(
            name = "undo",
            description = "Take back an import's payments, but for those that another import also holds.")
    static final class Undo extends JobUndoCommand {
        @Override
        public void run() {
            report(undoAmong("/imports").runJob(PaymentsUndo.PaymentsUndone.class), undone -> {
                Table.ofFields()
                        .row("No longer imported", undone.removed())
                        .row("Back at an earlier import", undone.restored())
                        .row("Kept for a later import", undone.kept())
                        .print();
                print("BOOKED", undone.booked());
            });
        }
    }

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "The CSV file. Required.")
    private @Nullable Path file;

    @Option(names = "--source", paramLabel = "NAME", description = "The source that the payments belong to. Required.")
    private String source = "";

    @Option(names = "--dry-run", description = "Say what would be booked, and book nothing.")
    private boolean dryRun;

    @Option(
            names = "--as-of",
            paramLabel = "WHEN",
            description =
                    "When the file was exported, such as 2026-03-31T18:00:00Z. It tells which refunds are in its totals.")
    private @Nullable String asOf;

    @Option(
            names = {"--time-zone", "--zone"},
            paramLabel = "ZONE",
            description = "The zone of times that name none, such as Europe/Paris. Default: UTC.")
    private @Nullable String timeZone;

    @Mixin
    private SpellingOptions spelling = new SpellingOptions();

    @Option(names = "--minor-units", description = "Amounts are whole minor units: 5000 for 50.00.")
    private boolean minorUnits;

    @Option(names = "--order-column", paramLabel = "NAME", description = "The column that holds your order IDs.")
    private @Nullable String orderColumn;

    @Option(
            names = "--sub-account",
            paramLabel = "NAME",
            description = "The Stripe Connect account or Adyen merchant account of rows that name none.")
    private @Nullable String subAccount;

    @Override
    public Integer call() {
        // They are not marked as required, because the subcommand takes neither.
        if (file == null || source.isEmpty()) {
            throw new BadInputException("Give a file and its source: semel import FILE --source NAME");
        }
        request(new Upload("", "", 0)).check(Instant.now());
        var answer = client().post("/imports")
                .body(request(InputFiles.upload(client(), file)))
                .runJob(Importer.Result.class);
        return report(answer, this::print, result -> isClean(result.tally()));
    }

    private boolean isClean(ImportTotals totals) {
        return totals.doubts().count() == 0 && !(dryRun && totals.differences().count() > 0);
    }

    private ImportRequest request(Upload upload) {
        return new ImportRequest(
                source,
                upload,
                dryRun,
                asOf,
                timeZone,
                spelling.dateOrder,
                spelling.decimalMark,
                minorUnits,
                orderColumn,
                subAccount);
    }

    private void print(Importer.Result result) {
        ImportTotals totals = result.tally();
        Table.ofFields()
                .row("Rows", result.rows().all())
                .row("New payments", totals.added())
                .row("Imported before, now changed", totals.changed())
                .row("Imported before, the same", totals.unchanged())
                .field("Made since the start, only compared", unlessZero(totals.sinceStart()))
                .field("Failed or cancelled, left out", unlessZero(result.rows().withoutMoney()))
                .field("Repeated rows, left out", unlessZero(result.rows().repeated()))
                .print();
        print(dryRun ? "TO BOOK" : "BOOKED", totals.booked());
        findings("Payments that do not add up", totals.doubts());
        findings("Payments since the start that differ from the ledger", totals.differences());
        result.notes().forEach(note -> Terminal.lines("\n" + note));
        if (dryRun) {
            Terminal.lines("\nThis was a dry run. Nothing was booked.");
        } else if (result.id() != null && totals.added() + totals.changed() > 0) {
            Terminal.lines("\nTo take this import back: semel import undo " + result.id());
        }
    }

    private static void print(String title, List<ImportTotals.Sum> sums) {
        Table booked = new Table(title, ">CAPTURED", ">REFUNDED", ">CHARGED BACK");
        for (ImportTotals.Sum sum : sums) {
            booked.row().amounts(sum.currency(), sum.captured(), sum.refunded(), sum.chargedBack());
        }
        booked.printIfAny();
    }

    private static @Nullable Long unlessZero(long count) {
        return count == 0 ? null : count;
    }

    private static void findings(String title, ImportTotals.Findings findings) {
        if (findings.count() > 0) {
            String cut = findings.count() > findings.first().size() ? ", the first of them below" : "";
            Terminal.lines("\n" + title + ": " + findings.count() + cut);
            Table table = Table.ofFields();
            findings.first().forEach(finding -> table.row(finding.providerId(), finding.what()));
            table.print();
        }
    }
}
