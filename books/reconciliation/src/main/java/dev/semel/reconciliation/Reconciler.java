package dev.semel.reconciliation;

import static dev.semel.config.Values.option;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.common.BadInputException;
import dev.semel.config.Times;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.providers.report.ReportSettings;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.fetch.Fetch;
import dev.semel.reconciliation.fetch.FetchRequest;
import dev.semel.reconciliation.report.Report;
import dev.semel.reconciliation.report.ReportSummary;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.store.ImportedRun;
import dev.semel.reconciliation.store.LineStaging;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.sheets.Spelling;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The job behind {@code semel reconcile}, which imports uploaded or fetched lines, and behind its dry run. */
public record Reconciler(Books books, Sources sources, SourceReports reports) implements JobHandler {
    public static final JobKind<Request, Outcome> KIND = new JobKind<>("reconcile", Request.class, Outcome.class);
    /** A kind of its own, so that an instance which knows no dry run cannot take it for an import. */
    public static final JobKind<Request, Preview> DRY_RUN =
            new JobKind<>("reconcile-dry-run", Request.class, Preview.class);

    private static final int MOST_FILES = 1_000;

    /**
     * What to import: uploaded {@code files}, or what a {@code fetch} gets from the provider. The time zone, date order and
     * decimal mark say how to read files that are ambiguous, and outrank the source's settings.
     */
    public record Request(
            String source,
            @Nullable List<Upload> files,
            @Nullable String timeZone,
            @Nullable String dateOrder,
            @Nullable String decimalMark,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            FetchRequest fetch) {
        public Request(
                String source,
                List<Upload> files,
                @Nullable String timeZone,
                @Nullable String dateOrder,
                @Nullable String decimalMark) {
            this(source, files, timeZone, dateOrder, decimalMark, null);
        }

        /** Its files are null and not empty, so that an instance which cannot fetch fails, and does not import nothing. */
        public static Request fetching(String source, FetchRequest fetch) {
            return new Request(source, null, null, null, null, fetch);
        }
    }

    /**
     * The discrepancies and the sheet are read through {@link RunResults}, by this {@code id}.
     *
     * @param agrees whether the reports add up and the ledger agrees with them in full. A resolved difference is still one
     */
    public record Outcome(
            String id,
            String source,
            @JsonUnwrapped ReportSummary summary,
            @JsonUnwrapped RunResults.Counts counts,
            boolean agrees) {
        /** The verdict is always derived, since an earlier version's stored result has none. */
        public Outcome {
            agrees = allAgrees(summary, counts);
        }

        static Outcome of(String id, String source, ReportSummary summary, RunResults.Counts counts) {
            return new Outcome(id, source, summary, counts, allAgrees(summary, counts));
        }
    }

    /**
     * What an import would find.
     *
     * @param discrepancies the first thousand, with the IDs that their cases have or would get
     * @param agrees as in an import's outcome
     */
    public record Preview(
            boolean dryRun,
            String source,
            @JsonUnwrapped ReportSummary summary,
            @JsonUnwrapped RunResults.Counts counts,
            List<RunResults.Discrepancy> discrepancies,
            boolean agrees) {
        static Preview of(
                String source, ReportSummary summary, RunResults.Counts counts, List<RunResults.Discrepancy> found) {
            return new Preview(true, source, summary, counts, found, allAgrees(summary, counts));
        }
    }

    private static boolean allAgrees(ReportSummary summary, RunResults.Counts counts) {
        return summary.addsUp() && summary.notFetched().isEmpty() && counts.showNoDifference();
    }

    public Job<Request, Outcome> submit(Request request, String operator) {
        return submit(KIND, request, operator);
    }

    public <R> Job<Request, R> submit(JobKind<Request, R> kind, Request request, String operator) {
        check(request);
        return books.transaction(sql -> Jobs.submit(sql, kind, operator, request));
    }

    /** Refuses at once what the job would refuse for its request alone. */
    public void check(Request request) {
        settingsFor(request);
        if (request.fetch() != null) {
            if (request.files() != null) {
                throw new BadInputException("Give files or fetch, not both");
            }
            Fetch.check(sources.require(request.source()), request.fetch());
        } else if (request.files() == null
                || request.files().isEmpty()
                || request.files().size() > MOST_FILES
                || !request.files().stream().allMatch(Upload::isWellFormed)) {
            throw new BadInputException(
                    "files must list 1 to %,d uploads, each with its id, a name of up to 255 characters, and bytes"
                            .formatted(MOST_FILES));
        }
    }

    @Override
    public Object run(RunningJob job) {
        Request request = job.request(Request.class);
        ReportSettings settings = settingsFor(request);
        Source source = sources.require(request.source());
        if (job.checkpoint(ImportedRun.class).isPresent()) {
            return importing(job, source, alreadyStored -> {});
        }
        if (request.fetch() == null) {
            List<Upload> files = requireNonNull(request.files());
            return importing(job, source, staging -> stage(staging, job, files, settings));
        }
        try (Fetch fetch = Fetch.of(books, job, source, request.fetch(), settings)) {
            fetch.read(share -> job.progress((long) (ReportImport.READ * share), ReportImport.DONE));
            return importing(
                    job,
                    source,
                    staging -> fetch.stage(staging, () -> job.progress(ReportImport.READ, ReportImport.DONE)));
        }
    }

    /** What importing uploaded files would book. It keeps nothing. */
    public JournalWatch.Watched<ReportSummary> rehearseBooking(RunningJob job, Request request) {
        List<Upload> files = requireNonNull(request.files());
        ReportSettings settings = settingsFor(request);
        return new ReportImport(
                        books,
                        reports,
                        job,
                        sources.require(request.source()),
                        staging -> stage(staging, job, files, settings))
                .rehearseBooking();
    }

    private Object importing(RunningJob job, Source source, Consumer<LineStaging> feeds) {
        ReportImport reading = new ReportImport(books, reports, job, source, feeds);
        return job.job().is(DRY_RUN) ? reading.rehearse() : reading.run();
    }

    private void stage(LineStaging staging, RunningJob job, List<Upload> files, ReportSettings settings) {
        long allBytes = 1 + files.stream().mapToLong(Upload::bytes).sum();
        long bytesBefore = 0;
        for (Upload file : files) {
            long before = bytesBefore;
            file.withCopy(books.database(), content -> {
                Report report = Report.open(file.name(), content, settings);
                staging.add(report, () -> {
                    long read = before + Math.min(report.sheet().position(), file.bytes());
                    job.progress(ReportImport.READ * read / allBytes, ReportImport.DONE);
                });
                return report;
            });
            bytesBefore += file.bytes();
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
