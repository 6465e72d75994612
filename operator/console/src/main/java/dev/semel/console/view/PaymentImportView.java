package dev.semel.console.view;

import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.Importer;
import dev.semel.ledger.booking.ImportedRows;

/** An import of payments. One that was stopped midway can be undone too. */
public record PaymentImportView(Job<ImportRequest, Importer.Result> job, boolean canUndo) {
    public static PaymentImportView read(Sql sql, Job<ImportRequest, Importer.Result> job) {
        return new PaymentImportView(job, job.state() != Job.State.RUNNING && new ImportedRows(sql).hasAny(job.id()));
    }

    public boolean isUndone() {
        Importer.Result result = job.result();
        return !canUndo
                && result != null
                && result.id() != null
                && result.tally().added()
                                + result.tally().changed()
                                + result.tally().unchanged()
                        > 0;
    }
}
