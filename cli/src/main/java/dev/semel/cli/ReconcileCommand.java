package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.database.jobs.Upload;
import dev.semel.reconciliation.Reconciler;
import java.nio.file.Path;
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
                "Compare settlement reports with the ledger, and open a case for each difference. Exits 0 if there is none, 1 if there are some, and 2 for an unusable file.")
final class ReconcileCommand implements Callable<Integer> {
    @Mixin
    private Service service = new Service();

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
        if (csv && service.json()) {
            throw new BadInputException("Give --csv or --json, not both");
        }
        OperatorClient client = service.client();
        List<Upload> uploads =
                files.stream().map(file -> Uploader.send(client, file)).toList();
        JsonNode result = JobWatch.result(
                client,
                client.post(
                        "/reconciliations",
                        Json.bytes(new Reconciler.Request(source, uploads, timeZone, dateOrder, decimalMark))));
        ReconciliationPrinter printer = new ReconciliationPrinter(client, result);
        if (csv) {
            printer.sheet();
        } else if (service.json()) {
            printer.json();
        } else {
            printer.forPeople();
        }
        return result.path("discrepancy_count").asLong() == 0 ? 0 : 1;
    }
}
