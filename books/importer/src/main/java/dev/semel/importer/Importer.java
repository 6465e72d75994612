package dev.semel.importer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.BookingResult;
import dev.semel.ledger.booking.ErasedCustomers;
import dev.semel.ledger.booking.ImportedRows;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.ImportQueries;
import dev.semel.providers.imports.ImportedPayment;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The job that books a file's opening totals. A dry run does the same work and keeps none of it. */
public record Importer(Books books, Sources sources) implements JobHandler {
    public static final JobKind<ImportRequest, Result> KIND =
            new JobKind<>("import", ImportRequest.class, Result.class);

    private static final int AT_ONCE = 1_000;

    /** {@code id} is the job's, by which the import is undone. A dry run has none. */
    public record Result(
            @Nullable String id,
            boolean dryRun,
            String format,
            Instant exportedFrom,
            Instant exportedBy,
            PaymentFile.Rows rows,
            @JsonUnwrapped ImportTotals tally,
            List<String> notes) {}

    public Job<ImportRequest, Result> submit(ImportRequest request, String operator) {
        request.check(books.now());
        sources.require(request.source());
        return books.transaction(sql -> Jobs.submit(sql, KIND, operator, request));
    }

    @Override
    public Result run(RunningJob running) {
        return run(running, running.request(ImportRequest.class), null);
    }

    /** A watcher is told what each batch books, or would book, and which payments it changes. */
    public Result run(
            RunningJob running,
            ImportRequest request,
            @Nullable Consumer<JournalWatch.Watched<List<PaymentChange>>> watcher) {
        return request.file().withCopy(books.database(), content -> importFile(running, request, content, watcher));
    }

    private Result importFile(
            RunningJob running,
            ImportRequest request,
            Path content,
            @Nullable Consumer<JournalWatch.Watched<List<PaymentChange>>> watcher) {
        Source source = sources.require(request.source());
        Database database = books.database();
        PaymentFile file =
                PaymentFile.check(content, source, request, running.job().createdAt(), () -> running.progress(0, 0));
        AtomicReference<ImportTotals> tally =
                new AtomicReference<>(running.checkpoint(ImportTotals.class).orElse(ImportTotals.NONE));
        file.inBatches(requireNonNull(tally.get()).payments(), AT_ONCE, batch -> {
            ImportTotals before = requireNonNull(tally.get());
            running.progress(before.payments(), file.payments());
            Function<Sql, JournalWatch.Watched<BookedBatch>> work = sql -> {
                Supplier<BookedBatch> booking =
                        () -> book(sql, running.job().id(), source.account(), batch, file.export());
                JournalWatch.Watched<BookedBatch> booked = watcher == null
                        ? new JournalWatch.Watched<>(booking.get(), List.of())
                        : JournalWatch.byMonth(sql, booking);
                running.save(sql, before.plus(booked.result().totals()));
                return booked;
            };
            JournalWatch.Watched<BookedBatch> booked =
                    request.dryRun() ? database.rehearse(work) : database.transaction(work);
            tally.set(before.plus(booked.result().totals()));
            if (watcher != null) {
                watcher.accept(new JournalWatch.Watched<>(booked.result().changes(), booked.shifts()));
            }
        });
        return new Result(
                request.dryRun() ? null : running.job().id(),
                request.dryRun(),
                file.format().name(),
                file.export().from(),
                file.export().by(),
                file.rows(),
                requireNonNull(tally.get()),
                file.format().notes());
    }

    private record BookedBatch(ImportTotals totals, List<PaymentChange> changes) {}

    private BookedBatch book(Sql sql, String job, String account, List<ImportedPayment> batch, ExportWindow export) {
        // Payments made since the start are only compared: marking one as imported would keep its order from being
        // shipped.
        Instant start = books.accounts().startOf(account).orElse(Instant.MAX);
        List<ImportedPayment> older = batch.stream()
                .filter(payment -> payment.createdAt().isBefore(start))
                .toList();
        ImportedRows imported = ImportedRows.lock(sql);
        ImportQueries ledger = new ImportQueries(sql, account);
        Map<String, ImportQueries.Stored> stored =
                ledger.evidence(older.stream().map(OpeningEvidence::eventId).toList());
        Instant now = books.now();
        List<Evidence> rows = older.stream()
                .flatMap(payment ->
                        OpeningEvidence.of(payment, account, export, stored.get(OpeningEvidence.eventId(payment)), now)
                                .stream())
                .toList();
        // A row that differs only by naming an erased customer is unchanged.
        List<Evidence> news = ErasedCustomers.leftOutOf(sql, rows).stream()
                .filter(row -> !OpeningEvidence.asStored(row)
                        .equals(stored.get(row.key().id())))
                .toList();
        Function<String, ImportQueries.Stored> earlier = id -> stored.getOrDefault(id, OpeningEvidence.NOTHING);
        imported.add(
                job,
                account,
                older.stream()
                        .map(OpeningEvidence::eventId)
                        .map(id -> OpeningEvidence.restoring(new ProviderKey(account, id), earlier.apply(id), now))
                        .toList());
        long added = news.stream()
                .filter(row -> earlier.apply(row.key().id()).facts().isEmpty())
                .count();
        BookingResult booked = books.ledger().book(sql, RepeatPolicy.REPLACE, news);

        Map<String, Payment> known =
                ledger.payments(batch.stream().map(ImportedPayment::providerId).toList());
        List<ImportTotals.Finding> doubts = new ArrayList<>();
        List<ImportTotals.Finding> differences = new ArrayList<>();
        for (ImportedPayment row : batch) {
            Payment payment = known.get(row.providerId());
            if (!row.createdAt().isBefore(start)) {
                difference(row, payment)
                        .ifPresent(what -> differences.add(new ImportTotals.Finding(row.providerId(), what)));
            } else if (payment != null && !payment.doubts().isEmpty()) {
                doubts.add(new ImportTotals.Finding(row.providerId(), String.join("; ", payment.doubts())));
            }
        }
        ImportTotals totals = new ImportTotals(
                added,
                news.size() - added,
                older.size() - news.size(),
                batch.size() - older.size(),
                ImportTotals.Sum.movedBy(booked.changes()),
                ImportTotals.Findings.of(doubts),
                ImportTotals.Findings.of(differences));
        return new BookedBatch(totals, booked.changes());
    }

    private static Optional<String> difference(ImportedPayment row, @Nullable Payment payment) {
        if (payment == null) {
            return Optional.of("the ledger has not heard of it");
        }
        Currency currency =
                requireNonNullElse(payment.totals().currency(), row.amount().currency());
        for (Movement movement : row.totals().keySet()) {
            Money inFile = row.amount().withMinorUnits(row.total(movement));
            long inLedger = payment.totals().of(movement);
            if (inLedger != inFile.minorUnits() || !currency.equals(inFile.currency())) {
                return Optional.of("its %ss come to %s in the file and %s %s in the ledger"
                        .formatted(
                                movement.name().toLowerCase(Locale.ROOT),
                                inFile,
                                Money.format(inLedger, currency),
                                currency));
            }
        }
        return Optional.empty();
    }
}
