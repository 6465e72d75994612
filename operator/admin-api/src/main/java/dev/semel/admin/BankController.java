package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.BankChanges;
import dev.semel.admin.change.FileImports;
import dev.semel.admin.change.Reasons;
import dev.semel.core.LedgerAccount;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.Periods;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.bank.BankImport.BankOutcome;
import dev.semel.reconciliation.bank.BankImport.BankUndone;
import dev.semel.reconciliation.bank.BankImporter;
import dev.semel.reconciliation.bank.BankImporter.BankRequest;
import dev.semel.reconciliation.bank.BankQueries;
import dev.semel.reconciliation.bank.BankQueries.BankEntryView;
import dev.semel.reconciliation.bank.BankQueries.BankImportView;
import dev.semel.reconciliation.bank.entries.StoredEntry;
import dev.semel.reconciliation.payouts.PayoutQueries;
import dev.semel.reconciliation.payouts.PayoutView;
import dev.semel.reconciliation.payouts.StoredPayout;
import dev.semel.web.IfMalformed;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.annotation.Status;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** The routes for bank statements, and for matching their entries with payouts. */
@OperatorApi
@Controller(value = "/admin/bank", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
public record BankController(Books books, Sources sources, Periods periods, Approvals approvals) {
    public record BankImportsQuery(
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /**
     * Which entries to list.
     *
     * @param from the first day, such as 2026-03-01
     * @param to the last day
     * @param matched only those that are a payout's, or only those that are not
     * @param payout only those that are matched with this payout
     * @param source in which to look for the payout
     * @param text that the entry's text or reference holds, in any letter case
     */
    public record BankEntriesQuery(
            @QueryValue @Nullable String from,
            @QueryValue @Nullable String to,
            @QueryValue @Nullable Boolean matched,
            @QueryValue @Nullable String payout,
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String importId,
            @QueryValue @Nullable String text,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /**
     * A payout and its entry.
     *
     * @param payout its ID or its batch
     * @param differenceTo FEES or OTHER, to take what the payout and its entries differ by
     * @param reason required if their amounts or currencies differ, or the entry is older than the payout
     */
    public record BankMatchQuery(
            @QueryValue @Nullable String payout,
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String entry,
            @QueryValue @Nullable LedgerAccount differenceTo,
            @QueryValue @Nullable String reason) {}

    /**
     * A payout, and an entry that is not its.
     *
     * @param entry if left out, all that the payout is matched with
     */
    public record BankUnmatchQuery(
            @QueryValue @Nullable String payout,
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String entry,
            @QueryValue @Nullable String reason) {}

    /** Start a job that imports uploaded bank statements and matches them with payouts. Its ID is the import's. */
    @Post("/imports")
    @Status(HttpStatus.ACCEPTED)
    public Job<BankRequest, BankOutcome> startBankImport(
            @RequestAttribute(OPERATOR) Operator operator,
            @Body @IfMalformed("The body must be JSON with files") BankRequest request) {
        if (request.dryRun()) {
            return new BankImporter(books, periods.zone()).submit(request, operator.name());
        }
        BankImporter.check(request);
        return approvals.start(operator, new FileImports.ImportStatements(request));
    }

    /** List the imports of bank statements, newest first. */
    @Get("/imports")
    @ExecuteOn(WorkerPool.READ)
    public Page<BankImportView> listBankImports(@RequestBean BankImportsQuery query) {
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> BankQueries.imports(sql, after, query.limit()));
    }

    /** Take back an import's entries and all that followed from them, but for what another import also shows. */
    @Post("/imports/{id}/undo")
    public BankUndone undoBankImport(
            @RequestAttribute(OPERATOR) Operator operator, String id, @RequestBean UndoQuery query) {
        return approvals.make(operator, new BankChanges.UndoStatements(Query.text("id", id), query.checkedReason()));
    }

    /** List bank entries, newest first. */
    @Get("/entries")
    @ExecuteOn(WorkerPool.READ)
    public Page<BankEntryView> listBankEntries(@RequestBean BankEntriesQuery query) {
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> BankQueries.entries(
                sql,
                new BankQueries.EntryFilter(
                        Query.parse("from", query.from(), BankController::day).orElse(null),
                        Query.parse("to", query.to(), BankController::day).orElse(null),
                        query.matched(),
                        query.payout() == null
                                ? null
                                : payout(sql, query.payout(), query.source()).key(),
                        query.importId(),
                        query.text()),
                after,
                query.limit()));
    }

    /** Say that a bank entry is a payout's arrival or its return, and book it. */
    @Post("/match")
    public BankDecided matchPayout(@RequestAttribute(OPERATOR) Operator operator, @RequestBean BankMatchQuery query) {
        String reason = Reasons.checked(query.reason());
        BankChanges.MatchPayout match = books.snapshot(sql -> new BankChanges.MatchPayout(
                payout(sql, query.payout(), query.source()).key(),
                entry(sql, query.entry()).id(),
                query.differenceTo(),
                reason));
        return decided(match.payout(), approvals.make(operator, match));
    }

    /** Say that a bank entry is not a payout's, and reverse what was booked. They are never matched again unasked. */
    @Post("/unmatch")
    public BankDecided unmatchPayout(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean BankUnmatchQuery query) {
        String reason = Reasons.checked(query.reason());
        BankChanges.UnmatchPayout unmatch = books.snapshot(sql -> new BankChanges.UnmatchPayout(
                payout(sql, query.payout(), query.source()).key(),
                query.entry() == null ? null : entry(sql, query.entry()).id(),
                reason));
        return decided(unmatch.payout(), approvals.make(operator, unmatch));
    }

    private BankDecided decided(String payout, String result) {
        return new BankDecided(
                PayoutView.of(books.snapshot(sql -> payout(sql, payout, null)), books.accounts()), result);
    }

    private StoredPayout payout(Sql sql, @Nullable String name, @Nullable String source) {
        if (name == null) {
            throw Problem.badField("payout", "is required");
        }
        return PayoutController.only(
                books, PayoutQueries.named(sql, SourceFilter.accounts(books, sources, source), name));
    }

    private static StoredEntry entry(Sql sql, @Nullable String id) {
        if (id == null) {
            throw Problem.badField("entry", "is required");
        }
        return BankQueries.entry(sql, id)
                .orElseThrow(() -> new Problem(404, "No such bank entry. See them with: semel bank entries"));
    }

    private static LocalDate day(String text) {
        try {
            return LocalDate.parse(text.length() == "2026-03-31".length() ? text : "");
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("must be a day such as 2026-03-31", e);
        }
    }
}
