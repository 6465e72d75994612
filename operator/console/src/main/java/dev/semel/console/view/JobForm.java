package dev.semel.console.view;

import static java.util.stream.Collectors.joining;

import dev.semel.admin.approval.ApprovalJob;
import dev.semel.admin.approval.PreviewJob;
import dev.semel.admin.change.FileImports;
import dev.semel.common.Json;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.Upload;
import dev.semel.importer.ImportRequest;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.Reconciler;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The form that starts a kind of job, with what was entered in it and the latest jobs of that kind. */
public record JobForm(Form form, Notice notice, List<String> sources, Page<Job<?, ?>> jobs) {
    private static final int PAGE = 15;

    public static JobForm read(
            Books books, Sources sources, @Nullable JobKind<?, ?> kind, PageContext context, Form form, Notice notice) {
        Cursor after = context.query().get("cursor", Cursor::parse).orElse(null);
        Page<Job<?, ?>> jobs = books.snapshot(sql -> Jobs.list(sql, kind == null ? null : kind.name(), after, PAGE));
        return new JobForm(
                form, notice, sources.all().stream().map(Source::name).toList(), jobs);
    }

    public static <Q, R> Job<Q, R> find(Sql sql, JobKind<Q, R> kind, String id) {
        return Jobs.find(sql, Query.text("id", id))
                .filter(job -> job.is(kind))
                .map(job -> job.as(kind))
                .orElseThrow(() -> new Problem(404, "No such job"));
    }

    public static String title(Job<?, ?> job) {
        return job.is(PreviewJob.CONFIRM)
                ? "Change"
                : DisplayFormat.label(job.kind().replace('-', ' '));
    }

    /** What a job was asked to do, in one line. */
    public static String describe(Job<?, ?> job) {
        if (job.is(ReplayJob.KIND)) {
            return describe(job.as(ReplayJob.KIND).request());
        }
        if (job.is(PreviewJob.PREVIEW) || job.is(PreviewJob.CONFIRM)) {
            return Json.read(Json.bytes(job.request()), PreviewJob.Planned.class)
                    .summary();
        }
        if (job.is(BackfillJob.KIND)) {
            BackfillJob.Request backfill = job.as(BackfillJob.KIND).request();
            return "%s, from %s until %s"
                    .formatted(
                            backfill.source(),
                            DisplayFormat.time(backfill.since()),
                            DisplayFormat.time(backfill.until()));
        }
        if (job.is(ApprovalJob.ASK) || job.is(ApprovalJob.APPROVE)) {
            return Json.read(Json.bytes(job.request()), ApprovalJob.Step.class).summary();
        }
        if (job.is(Importer.KIND)) {
            ImportRequest payments = job.as(Importer.KIND).request();
            return payments.source() + ": " + payments.file().name();
        }
        if (job.is(PaymentsUndo.KIND)) {
            return new FileImports.UndoPayments(job.as(PaymentsUndo.KIND).request()).summary();
        }
        if (!job.is(Reconciler.KIND)) {
            return title(job);
        }
        Reconciler.Request request = job.as(Reconciler.KIND).request();
        if (request.files() == null) {
            return request.source() + ": fetched from the provider";
        }
        String files = request.files().stream().map(Upload::name).limit(5).collect(joining(", "));
        return request.source() + ": " + files + (request.files().size() > 5 ? " and more" : "");
    }

    private static String describe(ReplayRequest replay) {
        StringJoiner words = new StringJoiner(", ").add("From the " + replay.from() + " topic");
        add(words, "since", replay.since());
        add(words, "until", replay.until());
        add(words, "source", replay.source());
        add(words, "type", replay.type());
        add(words, "payment", replay.payment());
        add(words, "partition", replay.partition());
        add(words, "from offset", replay.fromOffset());
        add(words, "to offset", replay.toOffset());
        add(words, "to the topic", replay.toTopic());
        return words + (replay.toHandler() ? ", to the handler" : replay.toTopic() == null ? ", into the ledger" : "");
    }

    private static void add(StringJoiner words, String name, @Nullable Object value) {
        if (value != null) {
            words.add(name + " " + (value instanceof Instant time ? DisplayFormat.time(time) : value));
        }
    }
}
