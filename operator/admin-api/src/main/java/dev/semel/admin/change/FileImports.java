package dev.semel.admin.change;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.ImportTotals;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.reconciliation.ImportUndo;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.bank.BankImport;
import dev.semel.reconciliation.bank.BankImporter;
import dev.semel.reconciliation.report.ReportSummary;
import dev.semel.reconciliation.store.ImportReversal;
import java.util.List;
import java.util.stream.Stream;

/** The imports of files that a person supplies, and the undoing of payments and reports. */
public final class FileImports {
    private static final int NAMED_FILES = 5;

    private FileImports() {}

    public record ImportPayments(ImportRequest payments) implements JobChange<ImportRequest, Importer.Result> {
        @Override
        public String summary() {
            return "Import the payments in %s into %s".formatted(payments.file().name(), payments.source());
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            ImportShifts shifts = new ImportShifts();
            Importer.Result result =
                    new Importer(tools.books(), tools.sources()).run(job, payments.asDryRun(), shifts::add);
            ImportTotals totals = result.tally();
            return shifts.effect(
                    tools.books().accounts(),
                    Stream.of(
                                    Stream.of(
                                            "New payments: " + totals.added(),
                                            "Payments whose earlier import is replaced: " + totals.changed()),
                                    notesOn("Payments that do not add up", totals.doubts()),
                                    notesOn(
                                            "Payments since the start that differ from the ledger",
                                            totals.differences()),
                                    result.notes().stream())
                            .flatMap(notes -> notes)
                            .toList());
        }

        private static Stream<String> notesOn(String title, ImportTotals.Findings findings) {
            return findings.count() == 0
                    ? Stream.empty()
                    : Stream.concat(
                            Stream.of(title + ": " + findings.count()),
                            findings.first().stream().map(finding -> finding.providerId() + ": " + finding.what()));
        }

        @Override
        public Job<ImportRequest, Importer.Result> submit(Sql sql, String operator) {
            return Jobs.submit(sql, Importer.KIND, operator, payments);
        }
    }

    public record UndoPayments(PaymentsUndo.PaymentsUndoRequest undo)
            implements JobChange<PaymentsUndo.PaymentsUndoRequest, PaymentsUndo.PaymentsUndone> {
        @Override
        public String summary() {
            return "Undo the import of payments " + undo.importId() + Reasons.because(undo.reason());
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            ImportShifts shifts = new ImportShifts();
            PaymentsUndo.PaymentsUndone undone =
                    new PaymentsUndo(tools.books()).rehearse(job, undo.importId(), shifts::add);
            return shifts.effect(
                    tools.books().accounts(),
                    List.of(
                            "Payments that are no longer imported: " + undone.removed(),
                            "Payments that return to an earlier import: " + undone.restored(),
                            "Payments that a later import holds too: " + undone.kept()));
        }

        @Override
        public Job<PaymentsUndo.PaymentsUndoRequest, PaymentsUndo.PaymentsUndone> submit(Sql sql, String operator) {
            return Jobs.submit(sql, PaymentsUndo.KIND, operator, undo);
        }
    }

    public record ImportReports(Reconciler.Request reports)
            implements JobChange<Reconciler.Request, Reconciler.Outcome> {
        @Override
        public String summary() {
            return "Import the reports %s into %s".formatted(names(requireNonNull(reports.files())), reports.source());
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            JournalWatch.Watched<ReportSummary> watched = tools.reconciler().rehearseBooking(job, reports);
            ReportSummary read = watched.result();
            return Effect.of(
                    watched,
                    tools.books().accounts(),
                    Stream.concat(
                                    Stream.of(
                                            "New lines: %d of %d".formatted(read.added(), read.lines()),
                                            "Known lines that are given differently: " + read.restated()),
                                    read.faults().stream())
                            .toList());
        }

        @Override
        public Job<Reconciler.Request, Reconciler.Outcome> submit(Sql sql, String operator) {
            return Jobs.submit(sql, Reconciler.KIND, operator, reports);
        }
    }

    public record UndoReports(ImportUndo.UndoRequest undo)
            implements JobChange<ImportUndo.UndoRequest, ImportUndo.Undone> {
        @Override
        public String summary() {
            return "Undo the import " + undo.reconciliation() + Reasons.because(undo.reason());
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            JournalWatch.Watched<ImportReversal.Changes> watched =
                    new ImportUndo(tools.books(), tools.reconciler().reports()).rehearse(job, undo.reconciliation());
            ImportReversal.Changes changes = watched.result();
            return Effect.of(
                    watched,
                    tools.books().accounts(),
                    List.of(
                            "Lines that are removed: " + changes.removed(),
                            "Lines that return to an earlier version: " + changes.restored(),
                            "Accepted lines that are taken back: " + changes.acceptancesWithdrawn()));
        }

        @Override
        public Job<ImportUndo.UndoRequest, ImportUndo.Undone> submit(Sql sql, String operator) {
            return Jobs.submit(sql, ImportUndo.KIND, operator, undo);
        }
    }

    public record ImportStatements(BankImporter.BankRequest statements)
            implements JobChange<BankImporter.BankRequest, BankImport.BankOutcome> {
        @Override
        public String summary() {
            return "Import the bank statements " + names(statements.files());
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            JournalWatch.Watched<BankImport.BankOutcome> watched =
                    new BankImporter(tools.books(), tools.closing().periods().zone()).rehearse(job, statements);
            BankImport.BankOutcome read = watched.result();
            return Effect.of(
                    watched,
                    tools.books().accounts(),
                    Stream.concat(
                                    Stream.of(
                                            "New entries: %d of %d".formatted(read.added(), read.entries()),
                                            "Payouts that they show in the bank: " + read.matched()),
                                    read.faults().stream().map(BankImport.StatementFault::detail))
                            .toList());
        }

        @Override
        public Job<BankImporter.BankRequest, BankImport.BankOutcome> submit(Sql sql, String operator) {
            return Jobs.submit(sql, BankImporter.KIND, operator, statements);
        }
    }

    private static String names(List<Upload> files) {
        return files.stream().limit(NAMED_FILES).map(Upload::name).collect(joining(", "))
                + (files.size() > NAMED_FILES ? " and %d more".formatted(files.size() - NAMED_FILES) : "");
    }
}
