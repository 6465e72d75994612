package dev.semel.cli;

import dev.semel.cli.client.InputFiles;
import dev.semel.cli.client.OperatorRequest;
import dev.semel.common.BadInputException;
import dev.semel.database.jobs.Upload;
import dev.semel.reconciliation.Reconciler;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reconcile",
        description =
                "Compare settlement reports with the ledger, and open a case for each difference. Exits 0 if there is none, 1 if there are some, and 2 for an unusable file.")
final class ReconcileCommand extends ClientCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Reports in CSV, of up to 1 GiB each and 5 million lines in all.")
    private List<Path> files = List.of();

    @Option(
            names = "--source",
            paramLabel = "NAME",
            required = true,
            description = "The source whose account the reports are of.")
    private String source = "";

    @Option(
            names = "--csv",
            description = "Print each line with its outcome as CSV, and nothing else, on standard output.")
    private boolean csv;

    @Option(
            names = {"--time-zone", "--zone"},
            paramLabel = "ZONE",
            description = "The zone of the times that name none, such as Europe/Paris.")
    private @Nullable String timeZone;

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            description = "day-first or month-first, where the dates do not show it.")
    private @Nullable String dateOrder;

    @Option(
            names = "--decimal-mark",
            paramLabel = "MARK",
            description = "point or comma, where the amounts do not show it.")
    private @Nullable String decimalMark;

    @Override
    public Integer call() {
        if (csv && json) {
            throw new BadInputException("Give --csv or --json, not both");
        }
        List<Upload> uploads =
                files.stream().map(file -> InputFiles.upload(client(), file)).toList();
        var request = new Reconciler.Request(source, uploads, timeZone, dateOrder, decimalMark);
        var answer = client().post("/reconciliations").body(request).runJob(Reconciler.Outcome.class);
        Reconciler.Outcome outcome = answer.value();
        OperatorRequest discrepancies = client().get("/reconciliations/%s/discrepancies", outcome.id());
        if (csv) {
            printCsv(client().get("/reconciliations/%s/sheet", outcome.id()));
        } else if (json) {
            ReconciliationPrinter.json(answer.json(), discrepancies);
        } else {
            ReconciliationPrinter.summary(outcome.summary(), outcome.counts());
            ReconciliationPrinter.discrepancies(outcome, discrepancies);
        }
        return outcome.counts().discrepancyCount() == 0 ? 0 : 1;
    }
}
