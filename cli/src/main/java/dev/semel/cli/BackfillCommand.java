package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.text;

import dev.semel.cli.output.Terminal;
import dev.semel.repair.backfill.BackfillJob;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backfill",
        description = {
            "Fetch the events that the ledger lacks from Stripe's Events API, into the raw topic.",
            "Exits 1 if the range reaches back further than the provider's list, or a connected account cannot be read."
        })
final class BackfillCommand extends ClientCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SOURCE", description = "The source's name in the configuration.")
    private String source = "";

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            required = true,
            description = "From this time of creation: " + RangeOptions.WHEN)
    private String since = "";

    @Mixin
    private RangeOptions range = new RangeOptions();

    @Option(
            names = "--sub-account",
            paramLabel = "ID",
            split = ",",
            description = "A connected account to read, beside those that already have money in the books.")
    private List<String> subAccounts = new ArrayList<>();

    @Option(names = "--dry-run", description = "Only count what is missing.")
    private boolean dryRun;

    @Override
    public Integer call() {
        var answer = client().post("/sources/%s/backfill", source)
                .with("since", since)
                .with("until", range.until)
                .with("zone", range.zone)
                .with("sub_accounts", String.join(",", subAccounts))
                .with("dry_run", dryRun)
                .runJob(BackfillJob.Result.class);
        return report(
                answer,
                this::print,
                result ->
                        result.unreachableBefore() == null && result.failures().isEmpty());
    }

    private void print(BackfillJob.Result result) {
        String fetched = dryRun || result.missing() == 0 ? "" : ", which are now on their way to it";
        Terminal.line("The provider lists %s events, of the account and %d connected ones. The ledger lacked %s%s."
                .formatted(result.listed(), result.subAccounts().size(), result.missing(), fetched));
        result.failures().forEach(failure -> Terminal.line("NOT FETCHED: " + failure));
        if (result.unreachableBefore() != null) {
            Terminal.line("NOT FETCHED: the provider lists nothing before %s. For earlier days, run semel reconcile."
                    .formatted(text(result.unreachableBefore())));
        }
    }
}
