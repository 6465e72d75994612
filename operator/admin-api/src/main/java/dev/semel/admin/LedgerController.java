package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;

import dev.semel.admin.access.Operator;
import dev.semel.api.http.BalanceQuery;
import dev.semel.api.http.FullHistory;
import dev.semel.api.http.PaymentFilter;
import dev.semel.api.http.Reads;
import dev.semel.database.Page;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import dev.semel.sheets.SheetPage;
import dev.semel.web.Listing;
import dev.semel.web.WorkerPool;
import dev.semel.web.access.Permission;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;

@OperatorApi
@Controller(value = "/admin", produces = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
record LedgerController(Reads reads, Books books, Sources sources) {
    /** List all merchants' payments, newest first. */
    @Get("/payments")
    Page<PaymentView> listAllPayments(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean PaymentFilter filter) {
        return reads.payments(filter, operator.accounts(Permission.VIEW, books.accounts()));
    }

    /** Download every payment that the filter finds as CSV. The cursor and the limit have no effect. */
    @Get("/payments.csv")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    HttpResponse<StreamedFile> downloadPayments(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean PaymentFilter filter) {
        return PaymentsDownload.of(reads, filter, operator.accounts(Permission.EXPORT_PAYMENTS, books.accounts()));
    }

    /** Get any merchant's payment with all that led to it. */
    @Get("/payments/{id}/history")
    FullHistory getAnyHistory(@RequestAttribute(OPERATOR) Operator operator, String id) {
        return reads.history(id, operator.accounts(Permission.VIEW, books.accounts()));
    }

    /** Sum all merchants' journals, for each source, sub-account and currency. */
    @Get("/balances")
    Listing<Balances.Balance> getAllBalances(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean BalanceQuery query) {
        return reads.balances(query, operator.accounts(Permission.VIEW, books.accounts()));
    }

    /** Get a page of the journal as CSV. */
    @Get("/journal")
    SheetPage getJournalPage(@RequestBean JournalQuery.Paged query) {
        return books.snapshot(sql -> query.range().pages(books, sources).at(sql, query.cursor()));
    }

    /** Download the journal as CSV. */
    @Get("/journal.csv")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
    HttpResponse<StreamedFile> downloadJournal(@RequestBean JournalQuery query) {
        return CsvDownload.of(books.database(), "journal.csv", query.pages(books, sources));
    }
}
