package dev.semel.admin;

import static dev.semel.admin.BooksController.required;
import static dev.semel.admin.access.Operators.OPERATOR;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.MonthChanges;
import dev.semel.admin.change.Reasons;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.closing.BalanceKey;
import dev.semel.reconciliation.closing.Closing;
import dev.semel.reconciliation.closing.ConfirmedBalances.ConfirmedBalance;
import dev.semel.reconciliation.closing.MonthStatement;
import dev.semel.reconciliation.closing.StatementWorkbook;
import dev.semel.web.Listing;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.time.YearMonth;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes for a month's statement, and for closing and reopening months. */
@OperatorApi
@Controller(value = "/admin/books", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
public record ClosingController(Closing closing, Sources sources, Approvals approvals) {

    /**
     * Which statement.
     *
     * @param month such as 2026-03
     */
    public record MonthQuery(
            @QueryValue @Nullable String month,
            @QueryValue @Nullable String source) {}

    /**
     * Which month, and why.
     *
     * @param month such as 2026-03
     * @param reason needed to reopen a month, and to close one that does not tie
     */
    public record ClosingQuery(
            @QueryValue @Nullable String month,
            @QueryValue @Nullable String reason) {}

    /**
     * What the provider shows for a month's end.
     *
     * @param month such as 2026-03
     * @param balance signed minor units, pending funds included
     * @param remove in place of a balance, to take one back
     */
    public record ConfirmQuery(
            @QueryValue @Nullable String month,
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String subAccount,
            @QueryValue @Nullable String currency,
            @QueryValue @Nullable String balance,
            @QueryValue(defaultValue = "false") boolean remove) {}

    /** Get a month's balances and movements for each provider account and currency, and what does not tie. */
    @Get("/statement")
    public MonthStatement getMonthStatement(@RequestBean MonthQuery query) {
        String source = query.source() == null
                ? null
                : closing.books().accounts().sourceOf(SourceFilter.account(sources, query.source()));
        return closing.statement(month(query.month()), source, approvals.tools().backlog());
    }

    /** Download a month's statement as a workbook. */
    @Get("/statement.xlsx")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = WorkbookDownload.TYPE, schema = @Schema(type = "string", format = "binary")))
    public HttpResponse<StreamedFile> downloadMonthStatement(@RequestBean MonthQuery query) {
        MonthStatement statement = getMonthStatement(query);
        String name = "statement-%s.xlsx".formatted(statement.month());
        return WorkbookDownload.of(closing.books().database(), name, (sql, cursor, workbook) -> {
            StatementWorkbook.write(statement, workbook);
            return null;
        });
    }

    /** Give, correct or take back the provider's own balance at a month's end, and list the month's. */
    @Post("/confirm")
    public Listing<ConfirmedBalance> confirmBalance(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean ConfirmQuery query) {
        YearMonth month = month(query.month());
        String account = SourceFilter.account(sources, query.source());
        BooksController.requireSubAccountIfNeeded(sources, query.source(), query.subAccount());
        Currency currency =
                Query.parse("currency", query.currency(), Values::currency).orElseThrow(() -> required("currency"));
        BalanceKey key = new BalanceKey(BooksController.subAccount(query.subAccount()), currency.getCurrencyCode());
        Optional<Long> balance = Query.parse("balance", query.balance(), BooksController::minorUnits);
        if (balance.isPresent() == query.remove()) {
            throw new Problem(400, "Give either a balance or remove");
        }
        return new Listing<>(approvals.make(
                operator, new MonthChanges.ConfirmBalance(month.toString(), account, key, balance.orElse(null))));
    }

    /** Close a month and all before it, if it ties or a reason accepts that it does not. Read the answer's closed. */
    @Post("/close")
    public Closing.ClosingResult closeMonth(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean ClosingQuery query) {
        YearMonth month = month(query.month());
        Optional<String> reason = reason(query);
        reason.ifPresent(why -> approvals.holdIfRequired(operator, new MonthChanges.CloseMonth(month.toString(), why)));
        return closing.close(
                month, operator.name(), reason.orElse(null), approvals.tools().backlog());
    }

    /** Reopen the latest closed month, and list those that stay closed. */
    @Post("/reopen")
    public Closing.ClosedMonths reopenMonth(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean ClosingQuery query) {
        approvals.make(
                operator,
                new MonthChanges.ReopenMonth(
                        month(query.month()).toString(), reason(query).orElseThrow(() -> required("reason"))));
        return closing.months();
    }

    /** List the closed months, with who closed them and why. */
    @Get("/months")
    @ExecuteOn(WorkerPool.READ)
    public Closing.ClosedMonths listClosedMonths() {
        return closing.months();
    }

    public static YearMonth month(@Nullable String text) {
        return Query.parse("month", text, Times::month).orElseThrow(() -> required("month"));
    }

    private static Optional<String> reason(ClosingQuery query) {
        return Optional.ofNullable(Reasons.checked(query.reason())).map(String::strip);
    }
}
