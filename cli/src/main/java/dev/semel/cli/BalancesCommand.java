package dev.semel.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.config.Times;
import dev.semel.ledger.query.JournalTime;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "balances", description = "Show what the journal holds, by source, sub-account and currency.")
final class BalancesCommand implements Runnable {
    @Mixin
    private Service service = new Service();

    @Option(
            names = "--as-of",
            paramLabel = "WHEN",
            description = "A date (through its end), a time, or a span before now such as 2h.")
    private @Nullable String asOf;

    @Option(
            names = "--by",
            paramLabel = "TIME",
            description = "occurred (when the money moved; the default) or booked.")
    private @Nullable JournalTime by;

    @Option(
            names = {"--zone", "--time-zone"},
            description = "The time zone of --as-of, such as Europe/Paris. Default: UTC.")
    private @Nullable String zone;

    @Override
    public void run() {
        service.report(service.client().get("/balances", "as_of", asOf, "by", by, "zone", zone), balances -> {
            if (asOf != null) {
                Terminal.line(heading(asOf));
            }
            print(balances);
        });
    }

    private String heading(String moment) {
        ZoneId stated = Times.zone(requireNonNullElse(zone, "UTC"));
        return "Through %s (%s), by when %s."
                .formatted(
                        Times.through(moment, stated, Instant.now())
                                .truncatedTo(ChronoUnit.MILLIS)
                                .atZone(stated)
                                .toOffsetDateTime(),
                        stated,
                        by == JournalTime.BOOKED ? "it was booked" : "the money moved");
    }

    private static void print(JsonNode balances) {
        if (balances.path("data").isEmpty()) {
            Terminal.line("No money is booked.");
            return;
        }
        Table table = new Table("SOURCE", "SUB-ACCOUNT", "CURRENCY", ">CAPTURED", ">REFUNDED", ">CHARGED BACK", ">NET");
        balances.path("data")
                .forEach(row -> table.row(
                        row.path("source"),
                        row.path("sub_account"),
                        row.path("currency"),
                        Cells.amount(row, "captured"),
                        Cells.amount(row, "refunded"),
                        Cells.amount(row, "charged_back"),
                        Cells.amount(row, "net")));
        table.print();
    }
}
