package dev.semel.importer;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.ImportedRows;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.ledger.outbox.PaymentChange;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job behind {@code semel import undo}. Of a payment's imports, the latest that is not undone stands. */
public record PaymentsUndo(Books books) implements JobHandler {
    public static final JobKind<PaymentsUndoRequest, PaymentsUndone> KIND =
            new JobKind<>("import-undo", PaymentsUndoRequest.class, PaymentsUndone.class);

    private static final int AT_ONCE = 1_000;

    /** {@code importId} is the ID of the import's job. */
    public record PaymentsUndoRequest(
            String importId, @Nullable String reason) {}

    /**
     * What an undo has done so far.
     *
     * @param removed payments that are no longer imported
     * @param restored payments that return to an earlier import
     * @param kept payments that a later import holds too
     * @param booked what the journal gained, by currency
     */
    public record PaymentsUndone(long removed, long restored, long kept, List<ImportTotals.Sum> booked) {
        private static final PaymentsUndone NONE = new PaymentsUndone(0, 0, 0, List.of());

        private long payments() {
            return removed + restored + kept;
        }

        private PaymentsUndone plus(PaymentsUndone other) {
            return new PaymentsUndone(
                    removed + other.removed,
                    restored + other.restored,
                    kept + other.kept,
                    ImportTotals.Sum.byCurrency(Stream.concat(booked.stream(), other.booked.stream())));
        }
    }

    /** {@code last} is the event ID after which the next batch begins, or empty if none follows. */
    private record Batch(PaymentsUndone undone, List<PaymentChange> changes, String last) {}

    /** Refuses at once what cannot be undone. */
    public Job<PaymentsUndoRequest, PaymentsUndone> submit(PaymentsUndoRequest request, String operator) {
        return books.transaction(sql -> {
            requireUndoable(sql, request.importId());
            return Jobs.submit(sql, KIND, operator, request);
        });
    }

    @Override
    public PaymentsUndone run(RunningJob job) {
        String importId = job.request(PaymentsUndoRequest.class).importId();
        PaymentsUndone done = job.checkpoint(PaymentsUndone.class).orElseGet(() -> {
            books.run(sql -> requireUndoable(sql, importId));
            return PaymentsUndone.NONE;
        });
        return inBatches(
                job,
                importId,
                done,
                (before, after) -> books.transaction(sql -> {
                    Batch batch = undo(sql, importId, after);
                    job.save(sql, before.plus(batch.undone()));
                    return batch;
                }));
    }

    /** Tells the watcher what each batch would book, and which payments it would change. It keeps nothing. */
    public PaymentsUndone rehearse(
            RunningJob job, String importId, Consumer<JournalWatch.Watched<List<PaymentChange>>> watcher) {
        books.run(sql -> requireUndoable(sql, importId));
        return inBatches(job, importId, PaymentsUndone.NONE, (before, after) -> {
            JournalWatch.Watched<Batch> batch =
                    books.database().rehearse(sql -> JournalWatch.byMonth(sql, () -> undo(sql, importId, after)));
            watcher.accept(new JournalWatch.Watched<>(batch.result().changes(), batch.shifts()));
            return batch.result();
        });
    }

    /** {@code next} is given the totals so far, and the event ID after which its batch begins. */
    private PaymentsUndone inBatches(
            RunningJob job, String importId, PaymentsUndone start, BiFunction<PaymentsUndone, String, Batch> next) {
        long left = books.transaction(sql -> new ImportedRows(sql).count(importId));
        PaymentsUndone done = start;
        String last = "";
        do {
            job.progress(done.payments(), start.payments() + left);
            Batch batch = next.apply(done, last);
            done = done.plus(batch.undone());
            last = batch.last();
        } while (!last.isEmpty());
        return done;
    }

    private Batch undo(Sql sql, String importId, String after) {
        ImportedRows imported = ImportedRows.lock(sql);
        List<ImportedRows.ImportedRow> rows = imported.after(importId, after, AT_ONCE);
        List<Evidence> earlier = rows.stream()
                .filter(row -> !row.superseded())
                .map(row -> OpeningEvidence.restoring(row.key(), row.earlier(), books.now()))
                .toList();
        imported.remove(importId, rows);
        List<PaymentChange> changes =
                books.ledger().book(sql, RepeatPolicy.REPLACE, earlier).changes();
        long removed = rows.stream()
                .filter(row -> !row.superseded() && row.earlier().facts().isEmpty())
                .count();
        return new Batch(
                new PaymentsUndone(
                        removed,
                        earlier.size() - removed,
                        rows.size() - earlier.size(),
                        ImportTotals.Sum.movedBy(changes)),
                changes,
                rows.size() < AT_ONCE ? "" : rows.get(rows.size() - 1).key().id());
    }

    private static void requireUndoable(Sql sql, String importId) {
        Job<?, ?> job = Jobs.find(sql, importId)
                .filter(found -> found.is(Importer.KIND))
                .orElseThrow(() ->
                        new BadInputException("No import of payments has this ID. See the jobs with: semel jobs list"));
        if (job.state() == Job.State.RUNNING) {
            throw new BadInputException(
                    "This import is still running. Wait for it, or cancel it with: semel jobs cancel " + importId);
        }
        if (!new ImportedRows(sql).hasAny(importId)) {
            throw new BadInputException(
                    "There is nothing to take back. This import is undone already, booked no payment, or was made by a version without an undo");
        }
    }
}
