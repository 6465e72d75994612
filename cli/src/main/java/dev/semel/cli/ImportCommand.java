package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import java.nio.file.Path;
import java.time.Instant;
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
        })
final class ImportCommand implements Callable<Integer> {
    @Mixin
    private Service service = new Service();

    @Parameters(paramLabel = "FILE", description = "The CSV file.")
    private Path file = Path.of("");

    @Option(
            names = "--source",
            required = true,
            paramLabel = "NAME",
            description = "The source that the payments belong to.")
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

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            description = "day-first or month-first, if the dates do not show it.")
    private @Nullable String dateOrder;

    @Option(
            names = "--decimal-mark",
            paramLabel = "MARK",
            description = "point or comma, if the amounts do not show it.")
    private @Nullable String decimalMark;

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
        request(new Upload("", "", 0)).check(Instant.now());
        OperatorClient client = service.client();
        JsonNode result =
                JobWatch.result(client, client.post("/imports", Json.bytes(request(Uploader.send(client, file)))));
        service.report(result, this::print);
        boolean findings = result.at("/doubts/count").asLong() > 0
                || (dryRun && result.at("/differences/count").asLong() > 0);
        return findings ? 1 : 0;
    }

    private ImportRequest request(Upload upload) {
        return new ImportRequest(
                source, upload, dryRun, asOf, timeZone, dateOrder, decimalMark, minorUnits, orderColumn, subAccount);
    }

    private void print(JsonNode result) {
        Table counts = Table.ofFields()
                .row("Rows", result.at("/rows/all"))
                .row("New payments", result.path("added"))
                .row("Imported before, now changed", result.path("changed"))
                .row("Imported before, the same", result.path("unchanged"));
        unlessZero(counts, "Made since the start, only compared", result.path("since_start"));
        unlessZero(counts, "Failed or cancelled, left out", result.at("/rows/without_money"));
        unlessZero(counts, "Repeated rows, left out", result.at("/rows/repeated"));
        counts.print();
        if (!result.path("booked").isEmpty()) {
            Terminal.line("");
            Table booked = new Table(dryRun ? "TO BOOK" : "BOOKED", ">CAPTURED", ">REFUNDED", ">CHARGED BACK");
            result.path("booked")
                    .forEach(sum -> booked.row(
                            sum.path("currency"),
                            Cells.amount(sum, "captured"),
                            Cells.amount(sum, "refunded"),
                            Cells.amount(sum, "charged_back")));
            booked.print();
        }
        findings("Payments that do not add up", result.path("doubts"));
        findings("Payments since the start that differ from the ledger", result.path("differences"));
        result.path("notes").forEach(note -> Terminal.lines("\n" + note.asText()));
        if (dryRun) {
            Terminal.lines("\nThis was a dry run. Nothing was booked.");
        }
    }

    private static void unlessZero(Table table, String name, JsonNode count) {
        if (count.asLong() > 0) {
            table.row(name, count);
        }
    }

    private static void findings(String title, JsonNode findings) {
        long count = findings.path("count").asLong();
        if (count > 0) {
            Terminal.lines("\n%s: %d%s"
                    .formatted(title, count, count > findings.path("first").size() ? ", the first of them below" : ""));
            Table table = Table.ofFields();
            findings.path("first").forEach(finding -> table.row(finding.path("provider_id"), finding.path("what")));
            table.print();
        }
    }
}
