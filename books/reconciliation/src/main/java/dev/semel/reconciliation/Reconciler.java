package dev.semel.reconciliation;

import static dev.semel.config.Values.option;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.common.BadInputException;
import dev.semel.config.Times;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.source.Sources;
import dev.semel.providers.support.Texts;
import dev.semel.reconciliation.report.Report;
import dev.semel.reconciliation.report.ReportSummary;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.store.AccountChecker;
import dev.semel.reconciliation.store.CoveredPeriods.Period;
import dev.semel.reconciliation.store.ImportedRun;
import dev.semel.reconciliation.store.LineStaging;
import dev.semel.reconciliation.store.LineStore;
import dev.semel.reconciliation.store.RecheckSweep;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.reconciliation.store.StagedTotals;
import dev.semel.sheets.Spelling;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The job behind {@code semel reconcile}: it imports all of the files or none, and then compares. */
public record Reconciler(Books books, Sources sources, SourceReports reports) implements JobHandler {
    public static final JobKind<Request, Outcome> KIND = new JobKind<>("reconcile", Request.class, Outcome.class);
    private static final int MOST_FILES = 1_000;

    /** Shares of the progress bar, as the phases roughly take them. */
    private static final long READ = 30;

    private static final long STORED = 55;
    private static final long DONE = 100;

    /** The last three say how to read files that are ambiguous, and outrank the source's settings. */
    public record Request(
            String source,
            List<Upload> files,
            @Nullable String timeZone,
            @Nullable String dateOrder,
            @Nullable String decimalMark) {}

    /** The discrepancies and the sheet are read through {@link RunResults}, by this {@code id}. */
    public record Outcome(
            String id,
            String source,
            @JsonUnwrapped ReportSummary summary,
            @JsonUnwrapped RunResults.Counts counts) {}

    /** Refuses at once what the job would refuse for its request alone. */
    public Job<Request, Outcome> submit(Request request, String operator) {
        settingsFor(request);
        if (request.files() == null
                || request.files().isEmpty()
                || request.files().size() > MOST_FILES
                || !request.files().stream().allMatch(Reconciler::isWellFormed)) {
            throw new BadInputException(
                    "files must list 1 to %,d uploads, each with its id, a name of up to 255 characters, and bytes"
                            .formatted(MOST_FILES));
        }
        return books.transaction(sql -> Jobs.submit(sql, KIND, operator, request));
    }

    private static boolean isWellFormed(@Nullable Upload file) {
        return file != null
                && Upload.isId(String.valueOf(file.id()))
                && file.name() != null
                && Texts.isId(file.name())
                && file.bytes() >= 0;
    }

    @Override
    public Outcome run(RunningJob job) {
        Request request = job.request(Request.class);
        ReportSettings settings = settingsFor(request);
        String account = sources.require(request.source()).account();
        AccountChecker checker = new AccountChecker(books, account, reports.grace(account));
        ImportedRun imported = job.checkpoint(ImportedRun.class)
                .orElseGet(() -> books.transaction(sql -> {
                    ImportedRun done = importFiles(sql, job, checker, settings);
                    job.save(sql, done);
                    return done;
                }));
        compare(job, checker, imported);
        RunResults.Counts counts = books.transaction(sql -> {
            checker.lock(sql);
            return RunResults.record(sql, job.id(), account, imported);
        });
        return new Outcome(job.id(), request.source(), imported.summary(), counts);
    }

    private ImportedRun importFiles(Sql sql, RunningJob job, AccountChecker checker, ReportSettings settings) {
        // A search through a file for how it spells its dates leaves the transaction idle meanwhile.
        sql.update("SET LOCAL idle_in_transaction_session_timeout = '10min'");
        sql.update("SET LOCAL work_mem = '64MB'");
        LineStaging staging = stage(sql, job, checker.account(), settings);
        checker.lock(sql);
        Instant now = books.now().truncatedTo(ChronoUnit.MILLIS);
        LineStore lines = new LineStore(sql, checker.account());
        long restated = lines.restate();
        long added = lines.add(
                job.id(),
                staging.lastPosition(),
                now,
                position -> job.progress(READ + (STORED - READ) * position / staging.lastPosition(), DONE));
        List<Period> periods = lines.cover();
        RecheckSweep.begin(sql, checker, now);
        lines.enqueueLines();
        if (!periods.isEmpty()) {
            lines.enqueuePayments(
                    Collections.min(periods.stream().map(Period::first).toList()),
                    Collections.max(periods.stream().map(Period::last).toList()),
                    checker.overdueThrough());
        }
        StagedTotals sums = new StagedTotals(sql);
        List<String> faults = sums.faults();
        long movements = sums.movements();
        ReportSummary summary = new ReportSummary(
                staging.files(),
                sums.lines(),
                added,
                restated,
                sums.totals(),
                sums.payouts(),
                faults.isEmpty(),
                faults,
                staging.notes());
        String queued = "SELECT %s(id) FROM settlement_queue WHERE account = ?";
        return new ImportedRun(
                summary,
                movements,
                now,
                periods,
                sql.number(queued.formatted("min"), checker.account()),
                sql.number(queued.formatted("max"), checker.account()));
    }

    private LineStaging stage(Sql sql, RunningJob job, String account, ReportSettings settings) {
        List<Upload> files = job.request(Request.class).files();
        long allBytes = 1 + files.stream().mapToLong(Upload::bytes).sum();
        long bytesBefore = 0;
        LineStaging staging = new LineStaging(sql, account);
        for (Upload file : files) {
            long before = bytesBefore;
            file.withCopy(books.database(), content -> {
                Report report = Report.open(file.name(), content, settings);
                staging.add(
                        file.name(),
                        report,
                        () -> job.progress(READ * (before + report.sheet().position()) / allBytes, DONE));
                return report;
            });
            bytesBefore += file.bytes();
        }
        staging.finish();
        return staging;
    }

    private void compare(RunningJob job, AccountChecker checker, ImportedRun imported) {
        AccountChecker.Step step = new AccountChecker.Step(imported.firstItem() - 1, false);
        while (!step.emptied() && step.last() < imported.lastItem()) {
            long after = step.last();
            job.progress(
                    STORED
                            + (DONE - STORED)
                                    * (after + 1 - imported.firstItem())
                                    / (imported.lastItem() + 1 - imported.firstItem()),
                    DONE);
            step = books.transaction(sql -> {
                checker.lock(sql);
                return checker.checkQueued(sql, after);
            });
        }
    }

    private ReportSettings settingsFor(Request request) {
        ReportSettings settings = reports.of(sources.require(String.valueOf(request.source())));
        return settings.overriddenBy(
                option("The time zone", request.timeZone(), Times::zone).orElse(null),
                new Spelling(
                        option("The date order", request.dateOrder(), Spelling.DateOrder::parse)
                                .orElse(null),
                        option("The decimal mark", request.decimalMark(), Spelling.DecimalMark::parse)
                                .orElse(null)));
    }
}
