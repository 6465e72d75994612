package dev.semel.reconciliation.fetch;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.source.Providers;
import dev.semel.providers.source.Source;
import dev.semel.reconciliation.store.LineStaging;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;

/** One job's lines on their way from the provider. All calls are made first, so that the import's transaction waits for none. */
public interface Fetch extends AutoCloseable {
    /** What a sub-account's name must be to go into a request's header. */
    Pattern SUB_ACCOUNT = Pattern.compile("[\\w.-]{1,255}");

    /** {@code progress} takes the share that is done, and throws if the job has ended. */
    void read(DoubleConsumer progress);

    void stage(LineStaging staging, Runnable progress);

    @Override
    default void close() {}

    static boolean isOfferedBy(Source source) {
        return source.adapter().balance().isPresent()
                || source.adapter().reports().isPresent();
    }

    /** Refuses what no job could do. */
    static void check(Source source, FetchRequest request) {
        if (!isOfferedBy(source)) {
            throw new BadInputException(
                    Providers.named(source.provider()).dashboard().insteadOfFetch(source.provider(), source.name()));
        }
        if (request.since() == null
                || request.until() == null
                || !request.since().isBefore(request.until())) {
            throw new BadInputException(
                    "A fetch needs since and until. since must be before until, and not in the future");
        }
        if (request.since().getEpochSecond() < 0 || request.until().getEpochSecond() > Integer.MAX_VALUE * 100L) {
            throw new BadInputException("A fetch's since and until must lie between the years 1970 and 8000");
        }
        if (!request.namedSubAccounts().stream()
                .allMatch(name -> name != null && SUB_ACCOUNT.matcher(name).matches())) {
            throw new BadInputException(
                    "A sub-account's ID may hold only letters, digits, dots, hyphens and underscores");
        }
    }

    static Fetch of(Books books, RunningJob job, Source source, FetchRequest request, ReportSettings settings) {
        check(source, request);
        return source.adapter()
                .balance()
                .<Fetch>map(api -> new BalanceFetch(books, job.job(), source.account(), api, request))
                .orElseGet(() -> new ReportFetch(
                        books, source.account(), source.adapter().reports().orElseThrow(), request, settings));
    }

    /** Deletes a bounded part of what ended jobs have left. */
    static void purge(Sql sql) {
        FetchedLines.purge(sql);
    }
}
