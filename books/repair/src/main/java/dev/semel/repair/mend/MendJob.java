package dev.semel.repair.mend;

import dev.semel.database.Sql;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.Mend;
import dev.semel.ledger.query.PaymentRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The job that goes through all payments, and mends those whose stored form or journal disagrees with their facts. */
public record MendJob(Books books) implements JobHandler {
    public static final JobKind<Request, MendResult> KIND = new JobKind<>("mend", Request.class, MendResult.class);

    /** The most payments that one transaction locks. */
    private static final int PAGE = 500;

    /** Without {@code amounts}, a payment is left as it is if mending it would change a total. */
    public record Request(boolean dryRun, boolean amounts) {}

    /** {@code after} is the last payment done, and null once all are. */
    private record Progress(@Nullable String after, MendResult result) {}

    private record Checked(List<PaymentRow> payments, List<Mend> mends) {}

    @Override
    public MendResult run(RunningJob job) {
        return run(job, job.request(Request.class));
    }

    public MendResult run(RunningJob job, Request request) {
        long estimate = books.transaction(PaymentRow::estimateCount);
        Progress progress = job.checkpoint(Progress.class).orElse(new Progress("", MendResult.none(request.dryRun())));
        for (String after = progress.after(); after != null; after = progress.after()) {
            String from = after;
            MendResult before = progress.result();
            // Found without locks, so that payments which are right never hold up live booking.
            Checked checked = books.snapshot(sql -> {
                List<PaymentRow> payments = PaymentRow.after(sql, from, PAGE);
                return new Checked(payments, Mend.find(sql, payments));
            });
            progress = books.transaction(sql -> mend(sql, job, request, checked, before));
            job.progress(
                    progress.result().checked(),
                    Math.max(estimate, progress.result().checked()));
        }
        return progress.result();
    }

    private Progress mend(Sql sql, RunningJob job, Request request, Checked checked, MendResult before) {
        List<Mend> left = checked.mends().stream()
                .filter(mend -> !request.amounts() && !mend.keepsTotals())
                .toList();
        List<Mend> mended = checked.mends().stream()
                .filter(mend -> request.amounts() || mend.keepsTotals())
                .toList();
        if (!request.dryRun() && !mended.isEmpty()) {
            List<String> ids = mended.stream().map(mend -> mend.stored().id()).toList();
            mended = books.ledger().mend(sql, ids, request.amounts(), job.id());
        }
        int count = checked.payments().size();
        Progress progress = new Progress(
                count < PAGE ? null : checked.payments().get(count - 1).id(),
                before.plus(count, mended, left, books.accounts()));
        job.save(sql, progress);
        return progress;
    }
}
