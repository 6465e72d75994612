package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.admin.access.Operators;
import dev.semel.admin.approval.AwaitsApprovalException;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.console.view.PayloadView;
import dev.semel.database.Database;
import dev.semel.ledger.Books;
import dev.semel.topics.Cluster;
import dev.semel.web.Requests;
import dev.semel.web.WorkerPool;
import dev.semel.web.access.AccessTable;
import dev.semel.web.access.Permission;
import dev.semel.web.access.RouteRule;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every page is served through here: it finds who is signed in, guards changes, and turns a failure into an error page. */
public final class PageHandler implements AutoCloseable {
    /** The field or header that carries {@link PageContext#formToken}. */
    static final String FORM_TOKEN = "form-token";

    private final WorkerPool workers = new WorkerPool("pages", 6, 64);
    private final WorkerPool signOnWorkers = new WorkerPool("sign-on", 4, 32);
    private final Operators operators;
    private final Sessions sessions;
    private final URI webhooks;

    public PageHandler(Database database, Operators operators, URI webhooks) {
        this.operators = operators;
        this.sessions = new Sessions(database, operators);
        this.webhooks = webhooks;
    }

    Sessions sessions() {
        return sessions;
    }

    Operators operators() {
        return operators;
    }

    URI webhooks() {
        return webhooks;
    }

    /** Serves a page that needs no sign-in. */
    CompletableFuture<HttpResponse<byte[]>> open(Supplier<HttpResponse<byte[]>> page) {
        return workers.answer(() -> orErrorPage(PageContext.signedOut(""), page));
    }

    /** On threads of its own, so that a provider which hangs cannot stop those who sign in by token. */
    CompletableFuture<HttpResponse<byte[]>> signOn(Supplier<HttpResponse<byte[]>> page) {
        return signOnWorkers.answer(() -> orErrorPage(PageContext.signedOut(""), page));
    }

    /** Serves a page to a signed-in operator whom the access table allows, and sends a stranger to the sign-in form. */
    CompletableFuture<HttpResponse<byte[]>> show(
            HttpRequest<?> request, Function<PageContext, HttpResponse<byte[]>> page) {
        return open(() -> context(request)
                .map(context -> orErrorPage(context, () -> {
                    operators.enforce(
                            context.user(),
                            request,
                            request.getAttribute(AccessTable.RULE, RouteRule.class)
                                    .orElseThrow());
                    return page.apply(context);
                }))
                .orElseGet(() -> HtmlResponses.redirect(Links.signIn(request))));
    }

    /** Handles a form that changes something. */
    CompletableFuture<HttpResponse<byte[]>> change(
            HttpRequest<?> request, BiFunction<PageContext, Form, HttpResponse<byte[]>> action) {
        return Requests.body(request)
                .thenCompose(body -> show(request, context -> {
                    Form form = Form.parse(new String(body, UTF_8));
                    Sessions.requireOwnPage(request, form.get(FORM_TOKEN));
                    return action.apply(context, form);
                }));
    }

    /** Serves a file, once {@code check} has passed as a page would. */
    CompletableFuture<HttpResponse<?>> download(
            HttpRequest<?> request, Executor readers, Consumer<PageContext> check, Supplier<HttpResponse<?>> file) {
        return show(request, context -> {
                    check.accept(context);
                    return HtmlResponses.answer(HttpStatus.OK);
                })
                .thenApplyAsync(allowed -> allowed.code() == 200 ? file.get() : allowed, readers);
    }

    /** Shows payloads to those who may see them, and audits each view before it is shown. */
    PayloadView.Viewer payloadsFor(PageContext context, Books books, Cluster cluster) {
        return (place, event) -> {
            if (!context.user().mayIn(Permission.VIEW_PAYLOADS, books.accounts(), event.account())) {
                return new PayloadView(null, "Your role does not show payloads.");
            }
            PayloadView payload = PayloadView.fetch(cluster, place, event);
            if (payload.masked() != null) {
                operators.record(
                        context.user(),
                        "view payload",
                        Map.of("source", books.accounts().sourceOf(event.account()), "event", event.id()));
            }
            return payload;
        };
    }

    private Optional<PageContext> context(HttpRequest<?> request) {
        return Sessions.secretOf(request)
                .flatMap(secret -> sessions.operatorOf(secret)
                        .map(operator ->
                                new PageContext(operator, Sessions.formToken(secret), Form.ofAddress(request))));
    }

    private static HttpResponse<byte[]> orErrorPage(PageContext context, Supplier<HttpResponse<byte[]>> page) {
        try {
            return page.get();
        } catch (AwaitsApprovalException held) {
            return HtmlResponses.redirect(Links.approval(held.approvalId()));
        } catch (RuntimeException e) {
            Notice notice = Notice.of(e);
            return HtmlResponses.page("failure", context, notice).status(notice.status());
        }
    }

    @Override
    public void close() {
        workers.close();
        signOnWorkers.close();
    }
}
