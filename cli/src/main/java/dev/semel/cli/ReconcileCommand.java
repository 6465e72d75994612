package dev.semel.cli;

import dev.semel.cli.client.InputFiles;
import dev.semel.cli.client.OperatorRequest;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.database.jobs.Upload;
import dev.semel.reconciliation.ImportUndo;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.fetch.FetchRequest;
import dev.semel.reconciliation.store.RunResults;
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
        name = "reconcile",
        description =
                "Compare settlement reports with the ledger, and open a case for each difference. Exits 0 if there is none, 1 if there are some or a part could not be fetched, and 2 for an unusable file.",
        subcommands = ReconcileCommand.Undo.class)
final class ReconcileCommand extends ClientCommand implements Callable<Integer> {
    @Command(
            name = "undo",
            description =
                    "Take back an import's lines, its cases and all that was booked from it, but for what another import also holds.")
    static final class Undo extends JobUndoCommand {
        @Override
        public void run() {
            report(undoAmong("/reconciliations").runJob(ImportUndo.Undone.class), ReconciliationPrinter::undone);
        }
    }

    @Parameters(
            paramLabel = "FILE",
            arity = "0..*",
            description = "Reports in CSV or .xlsx, of up to 1 GiB each and 5 million lines in all.")
    private List<Path> files = List.of();

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "The source whose account the reports are of. Required.")
    private String source = "";

    @Mixin
    private FetchOptions fetching = new FetchOptions();

    @Option(names = "--dry-run", description = "Show what the import would find, and keep nothing.")
    private boolean dryRun;

    @Option(
            names = "--csv",
            description = "Print each line with its outcome as CSV, and nothing else, on standard output.")
    private boolean csv;

    @Option(
            names = "--xlsx",
            paramLabel = "FILE",
            description = "Also save the outcome, the totals and each line as a workbook.")
    private @Nullable Path workbook;

    @Option(
            names = {"--time-zone", "--zone"},
            paramLabel = "ZONE",
            description = "The zone of the times that name none, such as Europe/Paris.")
    private @Nullable String timeZone;

    @Mixin
    private SpellingOptions spelling = new SpellingOptions();

    @Override
    public Integer call() {
        // They are not marked as required, because the subcommand takes neither.
        FetchRequest fetch = fetching.request(timeZone, Instant.now());
        if (files.isEmpty() == (fetch == null) || source.isEmpty()) {
            throw new BadInputException(
                    "Give one or more reports, and their source: semel reconcile FILE... --source NAME. Or give no report, and --source NAME --fetch --since WHEN");
        }
        if ((csv || workbook != null) && dryRun) {
            throw new BadInputException(
                    "A dry run keeps no lines, so it has no sheet. Give --json for its discrepancies");
        }
        if (workbook != null
                && files.stream()
                        .anyMatch(file -> file.toAbsolutePath()
                                .normalize()
                                .equals(workbook.toAbsolutePath().normalize()))) {
            throw new BadInputException("--xlsx names one of the reports, which it would overwrite");
        }
        if (csv && json) {
            throw new BadInputException("Give --csv or --json, not both");
        }
        List<Upload> uploads =
                files.stream().map(file -> InputFiles.upload(client(), file)).toList();
        var request = new Reconciler.Request(
                source, fetch == null ? uploads : null, timeZone, spelling.dateOrder, spelling.decimalMark, fetch);
        if (dryRun) {
            return preview(request);
        }
        var answer = client().post("/reconciliations").body(request).runJob(Reconciler.Outcome.class);
        Reconciler.Outcome outcome = answer.value();
        OperatorRequest discrepancies = client().get("/reconciliations/%s/discrepancies", outcome.id());
        if (csv) {
            printCsv(client().get("/reconciliations/%s/sheet", outcome.id()));
            outcome.summary().notFetched().forEach(what -> System.err.println("NOT FETCHED: " + what));
        } else if (json) {
            ReconciliationPrinter.json(answer.json(), discrepancies);
        } else {
            ReconciliationPrinter.summary(outcome.summary(), outcome.counts());
            ReconciliationPrinter.discrepancies(
                    outcome.summary(),
                    outcome.counts(),
                    discrepancies.with("limit", ReconciliationPrinter.SHOWN).list(RunResults.Discrepancy.class));
            Terminal.line("To take this import back: semel reconcile undo " + outcome.id());
        }
        if (workbook != null) {
            client().get("/reconciliations/%s/sheet.xlsx", outcome.id()).save(workbook);
        }
        return outcome.counts().discrepancyCount() == 0
                        && outcome.summary().notFetched().isEmpty()
                ? 0
                : 1;
    }

    private int preview(Reconciler.Request request) {
        return report(
                client().post("/reconciliations/dry-run").body(request).runJob(Reconciler.Preview.class),
                preview -> {
                    ReconciliationPrinter.summary(preview.summary(), preview.counts());
                    ReconciliationPrinter.discrepancies(preview.summary(), preview.counts(), preview.discrepancies());
                    Terminal.line(
                            "This was a dry run: no line was stored, no case was opened, and nothing was booked.");
                },
                preview -> preview.counts().discrepancyCount() == 0
                        && preview.summary().notFetched().isEmpty());
    }
}
