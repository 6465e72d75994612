package dev.semel.reconciliation;

import dev.semel.database.Sql;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.providers.source.Source;
import dev.semel.reconciliation.balance.LineBooking;
import dev.semel.reconciliation.bank.matching.BankBooking;
import dev.semel.reconciliation.batches.BatchGaps;
import dev.semel.reconciliation.report.ReportSummary;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.store.AccountChecker;
import dev.semel.reconciliation.store.CoveredPeriods.Period;
import dev.semel.reconciliation.store.ImportedPayments;
import dev.semel.reconciliation.store.ImportedRun;
import dev.semel.reconciliation.store.LineStaging;
import dev.semel.reconciliation.store.LineStore;
import dev.semel.reconciliation.store.RecheckSweep;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.reconciliation.store.StagedTotals;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;

/** One job's import of lines, wherever they come from. It stores all of them or none, and then compares. */
public final class ReportImport {
    /** The progress bar runs to {@link #DONE}. Reading the lines takes it this far. */
    public static final long READ = 30;

    public static final long DONE = 100;
    private static final long STORED = 55;
    private static final int MOST_PREVIEWED = 1_000;

    private final Books books;
    private final RunningJob job;
    private final Source source;
    private final AccountChecker checker;
    private final Consumer<LineStaging> feeds;

    /** {@code feeds} adds the lines to the staging, in the import's transaction, and again if that has to be repeated. */
    public ReportImport(
            Books books, SourceReports reports, RunningJob job, Source source, Consumer<LineStaging> feeds) {
        this.books = books;
        this.job = job;
        this.source = source;
        this.checker = new AccountChecker(books, source.account(), reports.grace(source.account()));
        this.feeds = feeds;
    }

    /** Goes on from the job's checkpoint, if the lines are stored already. */
    public Reconciler.Outcome run() {
        ImportedRun imported = job.checkpoint(ImportedRun.class)
                .orElseGet(() -> books.transaction(sql -> {
                    ImportedRun done = store(sql);
                    LineBooking.catchUp(sql, checker.account(), done.at());
                    job.save(sql, done);
                    return done;
                }));
        BankBooking.catchUp(books);
        checker.checkQueue(imported.firstItem(), imported.lastItem(), this::showComparing);
        RunResults.Counts counts = books.transaction(sql -> {
            checker.lock(sql);
            return RunResults.record(sql, job.id(), checker.account(), imported);
        });
        return Reconciler.Outcome.of(job.id(), source.name(), imported.summary(), counts);
    }

    /** Does all that {@link #run} does but for booking, in one transaction, and keeps nothing. */
    public Reconciler.Preview rehearse() {
        return books.transaction(sql -> sql.rehearse(() -> {
            ImportedRun imported = store(sql);
            checker.rehearseQueue(sql, imported.firstItem(), imported.lastItem(), this::showComparing);
            RunResults.Counts counts = RunResults.record(sql, job.id(), checker.account(), imported);
            return Reconciler.Preview.of(
                    source.name(),
                    imported.summary(),
                    counts,
                    RunResults.discrepancies(sql, job.id(), 0, MOST_PREVIEWED).data());
        }));
    }

    JournalWatch.Watched<ReportSummary> rehearseBooking() {
        return BookingRehearsal.of(books, sql -> {
            ImportedRun imported = store(sql);
            LineBooking.catchUp(sql, checker.account(), imported.at());
            return imported.summary();
        });
    }

    private ImportedRun store(Sql sql) {
        // A search through a file for how it spells its dates leaves the transaction idle meanwhile.
        sql.update("SET LOCAL idle_in_transaction_session_timeout = '10min'");
        sql.update("SET LOCAL work_mem = '64MB'");
        // Compiling these statements takes longer than it saves.
        sql.update("SET LOCAL jit = off");
        String account = checker.account();
        LineStaging staging = new LineStaging(sql, account);
        feeds.accept(staging);
        checker.lock(sql);
        staging.finish(job.id());
        Instant now = books.now().truncatedTo(ChronoUnit.MILLIS);
        LineStore lines = new LineStore(sql, account, job.id());
        long restated = lines.restate();
        long added = lines.add(
                staging.lastPosition(),
                now,
                position -> job.progress(READ + (STORED - READ) * position / staging.lastPosition(), DONE));
        new BatchGaps(sql, account).afterImport(now).forEach(staging::note);
        List<Period> periods = new ImportedPayments(sql, account, staging.lastPosition())
                .enqueue(job.id(), staging.covered(), checker.overdueThrough());
        RecheckSweep.begin(sql, checker, now);
        StagedTotals sums = new StagedTotals(sql);
        List<String> faults = sums.faults();
        ReportSummary summary = new ReportSummary(
                staging.files(),
                sums.lines(),
                added,
                restated,
                sums.totals(),
                sums.payouts(),
                faults.isEmpty(),
                faults,
                staging.notes(),
                staging.notFetched());
        return new ImportedRun(
                summary, sums.movements(), now, periods, checker.firstQueued(sql), checker.lastQueued(sql));
    }

    private void showComparing(double share) {
        job.progress(STORED + (long) ((DONE - STORED) * share), DONE);
    }
}
