package dev.semel.console;

import dev.semel.admin.AuditDownload;
import dev.semel.admin.AuditQuery;
import dev.semel.console.view.Form;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.audit.Audit;
import dev.semel.database.audit.AuditChain;
import dev.semel.database.audit.AuditFilter;
import dev.semel.database.audit.AuditHead;
import dev.semel.ledger.Books;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import jakarta.inject.Named;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record AuditPageController(
        PageHandler pages,
        Books books,
        @Named(WorkerPool.READ) WorkerPool readers) {
    private static final int PAGE = 50;

    /** {@code verdict} is null unless a check was asked for. */
    public record Listing(Page<Audit.Entry> entries, AuditHead head, AuditChain.@Nullable AuditVerdict verdict) {}

    @Get("/audit")
    CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
        return pages.show(request, context -> {
            Form query = context.query();
            AuditFilter filter = filter(query);
            Cursor after = query.get("cursor", Cursor::parse).orElse(null);
            AuditChain.AuditVerdict verdict = query.get("check").isEmpty()
                    ? null
                    : AuditChain.check(
                            books.database(),
                            query.get("head", AuditHead::parse).orElse(null),
                            () -> {});
            return HtmlResponses.page(
                    "audit",
                    context,
                    books.snapshot(
                            sql -> new Listing(Audit.list(sql, filter, after, PAGE), AuditChain.head(sql), verdict)));
        });
    }

    @Get("/audit.jsonl")
    CompletableFuture<HttpResponse<?>> download(HttpRequest<?> request) {
        return pages.download(
                request, readers, context -> () -> AuditDownload.of(books.database(), filter(context.query())));
    }

    private AuditFilter filter(Form query) {
        return new AuditQuery(
                        query.orNull("operator"), query.orNull("action"), query.orNull("since"), query.orNull("until"))
                .filter(books.now());
    }
}
