package dev.semel.reconciliation;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.reconciliation.balance.LineBooking;
import dev.semel.reconciliation.bank.matching.BankBooking;
import dev.semel.reconciliation.batches.BatchGaps;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.store.AccountChecker;
import dev.semel.reconciliation.store.ImportReversal;
import dev.semel.reconciliation.store.RunResults;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The job behind {@code semel reconcile undo}: it takes back all of an import that no other import also holds. */
public record ImportUndo(Books books, SourceReports reports) implements JobHandler {
    public static final JobKind<UndoRequest, Undone> KIND =
            new JobKind<>("reconcile-undo", UndoRequest.class, Undone.class);
    private static final long REVERSED = 60;
    private static final long DONE = 100;

    /** {@code reconciliation} is the ID of the import's job. */
    public record UndoRequest(
            String reconciliation, @Nullable String reason) {}

    public record Undone(
            String reconciliation,
            String source,
            @JsonUnwrapped ImportReversal.Changes changes) {}

    private record Import(@Nullable String account, Instant createdAt, boolean undone, boolean running) {}

    private record Checkpoint(String account, ImportReversal.Changes changes, long firstItem, long lastItem) {}

    /** Refuses at once what cannot be undone. */
    public Job<UndoRequest, Undone> submit(UndoRequest request, String operator) {
        return books.transaction(sql -> {
            accountOf(find(sql, request.reconciliation()));
            return Jobs.submit(sql, KIND, operator, request);
        });
    }

    @Override
    public Undone run(RunningJob job) {
        String run = job.request(UndoRequest.class).reconciliation();
        Checkpoint done =
                job.checkpoint(Checkpoint.class).orElseGet(() -> books.transaction(sql -> reverse(sql, job, run)));
        BankBooking.catchUp(books);
        checker(done.account)
                .checkQueue(
                        done.firstItem,
                        done.lastItem,
                        share -> job.progress(REVERSED + (long) ((DONE - REVERSED) * share), DONE));
        return new Undone(run, books.accounts().sourceOf(done.account), done.changes);
    }

    /** What undoing an import would book. It keeps nothing. */
    public JournalWatch.Watched<ImportReversal.Changes> rehearse(RunningJob job, String run) {
        return BookingRehearsal.of(books, sql -> reverse(sql, job, run).changes);
    }

    private Checkpoint reverse(Sql sql, RunningJob job, String run) {
        sql.update("SET LOCAL work_mem = '64MB'");
        String account = accountOf(find(sql, run));
        AccountChecker checker = checker(account);
        checker.lock(sql);
        // Another undo may have had the lock.
        Instant importedAt = find(sql, run).createdAt;
        String operator = job.job().operator();
        ImportReversal.Changes changes =
                new ImportReversal(sql, books, run, account, importedAt).perform(operator, () -> job.progress(0, DONE));
        LineBooking.catchUp(sql, account, books.now());
        new BatchGaps(sql, account).afterUndo(books.now());
        Audit.record(
                sql, operator, "import undone", Map.of("job", job.id(), "reconciliation", run, "changes", changes));
        Checkpoint done = new Checkpoint(account, changes, checker.firstQueued(sql), checker.lastQueued(sql));
        job.save(sql, done);
        return done;
    }

    private AccountChecker checker(String account) {
        return new AccountChecker(books, account, reports.grace(account));
    }

    private Import find(Sql sql, String run) {
        Import found = sql.first("""
                        SELECT account, x.created_at, undone_at IS NOT NULL AS undone, EXISTS (SELECT FROM jobs WHERE id = x.id AND state = 'RUNNING') AS running
                        FROM reconciliations x WHERE id = ? AND x.created_at > ?
                        """, Import.class, run, books.now().minus(RunResults.KEPT))
                .orElseThrow(() -> new BadInputException(
                        "No job with this ID has imported lines in the last %d days. See the jobs with: semel jobs list"
                                .formatted(RunResults.KEPT.toDays())));
        if (found.undone) {
            throw new BadInputException("This import is undone already");
        }
        if (found.running) {
            throw new BadInputException(
                    "This import is still running. Wait for it, or cancel it with: semel jobs cancel " + run);
        }
        return found;
    }

    private static String accountOf(Import found) {
        if (found.account == null) {
            throw new BadInputException("This import had no lines");
        }
        return found.account;
    }
}
