package dev.semel.cli;

import dev.semel.common.BadInputException;
import dev.semel.ledger.query.JournalTime;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "journal",
        description = "Export or mend the journal.",
        subcommands = {JournalCommand.Export.class, MendCommand.class})
final class JournalCommand {
    @Command(name = "export", description = "Write a period's journal entries to standard output, as CSV.")
    static final class Export extends ClientCommand implements Runnable {
        @Option(names = "--month", paramLabel = "YYYY-MM", description = "A whole month, in place of --from and --to.")
        private @Nullable String month;

        @Option(
                names = "--from",
                paramLabel = "WHEN",
                description = "A date (from its start), a time, or a span before now such as 2h.")
        private @Nullable String from;

        @Option(
                names = "--to",
                paramLabel = "WHEN",
                description = "A date (through its end), a time, or a span before now.")
        private @Nullable String to;

        @Option(
                names = "--by",
                paramLabel = "TIME",
                description = "occurred (when the money moved; the default) or booked.")
        private @Nullable JournalTime by;

        @Option(
                names = {"--zone", "--time-zone"},
                description = "The time zone of the period and of the times written. Default: UTC.")
        private @Nullable String zone;

        @Option(names = "--source", paramLabel = "NAME", description = "Only this source's account.")
        private @Nullable String source;

        @Override
        public void run() {
            if (json) {
                throw new BadInputException("The journal is exported as CSV; leave --json out");
            }
            if (month != null) {
                if (from != null || to != null || !month.matches("\\d{4}-(0[1-9]|1[0-2])")) {
                    throw new BadInputException(
                            "--month takes a month such as 2026-03, and goes without --from and --to");
                }
                from = YearMonth.parse(month).atDay(1).toString();
                to = YearMonth.parse(month).atEndOfMonth().toString();
            }
            printCsv(client().get("/journal")
                    .with("from", from)
                    .with("to", to)
                    .with("by", by)
                    .with("zone", zone)
                    .with("source", source));
        }
    }
}
