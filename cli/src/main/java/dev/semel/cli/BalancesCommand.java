package dev.semel.cli;

import static java.util.Objects.requireNonNullElse;

import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.config.Times;
import dev.semel.database.Page;
import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.JournalTime;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "balances", description = "Show what the journal holds, by source, sub-account and currency.")
final class BalancesCommand extends ClientCommand implements Runnable {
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
        var request =
                client().get("/balances").with("as_of", asOf).with("by", by).with("zone", zone);
        report(request.page(Balances.Balance.class), this::print);
    }

    private String heading(String moment) {
        ZoneId stated = Times.zone(requireNonNullElse(zone, "UTC"));
        Instant end = Times.through(moment, stated, Instant.now()).truncatedTo(ChronoUnit.MILLIS);
        String when = by == JournalTime.BOOKED ? "it was booked" : "the money moved";
        return "Through %s (%s), by when %s.".formatted(end.atZone(stated).toOffsetDateTime(), stated, when);
    }

    private void print(Page<Balances.Balance> balances) {
        if (asOf != null) {
            Terminal.line(heading(asOf));
        }
        Table table = new Table("SOURCE", "SUB-ACCOUNT", "CURRENCY", ">CAPTURED", ">REFUNDED", ">CHARGED BACK", ">NET");
        for (Balances.Balance row : balances.data()) {
            table.row(row.source(), row.subAccount())
                    .amounts(row.currency(), row.captured(), row.refunded(), row.chargedBack(), row.net());
        }
        table.printOr("No money is booked.");
    }
}
