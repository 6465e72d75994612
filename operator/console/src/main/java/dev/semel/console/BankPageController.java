package dev.semel.console;

import dev.semel.admin.BankController;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.Previews;
import dev.semel.admin.change.BankChanges;
import dev.semel.admin.change.Change;
import dev.semel.admin.change.FileImports;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Page;
import dev.semel.reconciliation.bank.BankImporter;
import dev.semel.reconciliation.bank.BankQueries;
import dev.semel.reconciliation.bank.statement.CsvMapping;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Bank statements. An import here always begins as a preview, and so does its undoing. */
@Controller(value = "/console/bank", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record BankPageController(PageHandler pages, BankController api, Approvals approvals) {
    public record Statements(
            Page<BankQueries.BankImportView> imports,
            Page<BankQueries.BankEntryView> entries,
            Form form,
            Notice notice) {}

    @Get
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> page(context, Form.parse(""), Notice.NONE));
    }

    @Post(consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> preview(HttpRequest<?> request) {
        return pages.change(request, (context, form) -> {
            try {
                var statements = new BankImporter.BankRequest(
                        form.uploads(),
                        false,
                        columnsIn(form),
                        form.orNull("currency"),
                        form.orNull("bank_account"),
                        form.orNull("date_order"),
                        form.orNull("decimal_mark"));
                BankImporter.check(statements);
                return begin(context, new FileImports.ImportStatements(statements));
            } catch (RuntimeException e) {
                return page(context, form, Notice.of(e));
            }
        });
    }

    @Post(value = "/{id}/undo", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> previewUndo(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(
                request, (context, form) -> begin(context, new BankChanges.UndoStatements(Query.text("id", id), null)));
    }

    private static Map<String, String> columnsIn(Form form) {
        return Stream.of(CsvMapping.Field.values())
                .map(CsvMapping.Field::toString)
                .filter(field -> !form.get("column_" + field).isEmpty())
                .collect(Collectors.toMap(field -> field, field -> form.get("column_" + field)));
    }

    private HttpResponse<byte[]> begin(PageContext context, Change change) {
        return HtmlResponses.redirect(Links.job(new Previews(approvals).begin(context.user(), change)));
    }

    private HttpResponse<byte[]> page(PageContext context, Form form, Notice notice) {
        Form query = context.query();
        Statements page = new Statements(
                api.listBankImports(query.query(Map.of("cursor", query.get("older"), "limit", "10"))
                        .as(BankController.BankImportsQuery.class)),
                api.listBankEntries(
                        query.query(Map.of(), "matched", "text", "cursor").as(BankController.BankEntriesQuery.class)),
                form,
                notice);
        return HtmlResponses.page("bank", context, page).status(notice.status());
    }
}
