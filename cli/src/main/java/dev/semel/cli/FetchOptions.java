package dev.semel.cli;

import dev.semel.common.BadInputException;
import dev.semel.reconciliation.fetch.FetchRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which {@code reconcile} gets its lines from the provider. */
final class FetchOptions {
    @Option(
            names = "--fetch",
            description = "Get the lines from Stripe's API, or download the reports that Adyen has announced.")
    private boolean fetch;

    @Option(names = "--since", paramLabel = "WHEN", description = "With --fetch, from this time: " + RangeOptions.WHEN)
    private @Nullable String since;

    @Option(
            names = "--until",
            paramLabel = "WHEN",
            description = "With --fetch, up to and including this time. Default: now.")
    private @Nullable String until;

    @Option(
            names = "--sub-account",
            paramLabel = "ID",
            split = ",",
            description =
                    "With --fetch, a connected account to read, beside those that the books or an earlier fetch know.")
    private List<String> subAccounts = new ArrayList<>();

    /** Null without --fetch. */
    @Nullable
    FetchRequest request(@Nullable String timeZone, Instant now) {
        if (!fetch) {
            if (since != null || until != null || !subAccounts.isEmpty()) {
                throw new BadInputException("--since, --until and --sub-account go with --fetch");
            }
            return null;
        }
        if (since == null) {
            throw new BadInputException("--fetch needs --since: " + RangeOptions.WHEN);
        }
        return FetchRequest.parse(since, until, timeZone, subAccounts, now);
    }
}
