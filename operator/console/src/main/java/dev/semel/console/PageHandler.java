package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.admin.PipelineStatus;
import dev.semel.admin.access.Operator;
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
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every page is served through here: it finds who is signed in, guards changes, and turns a failure into an error page. */
public final class PageHandler implements AutoCloseable {
    /** The field or header that carries {@link PageContext#formToken}. */
    static final String FORM_TOKEN = "form-token";

    private final WorkerPool workers = new WorkerPool("pages", 6, 64);
    private final WorkerPool signOnWorkers = new WorkerPool("sign-on", 4, 32);
    private final WorkerPool slowWorkers = new WorkerPool("slow-pages", 2, 8);
    private final Operators operators;
    private final Sessions sessions;
    private final StatusWatch status;
    private final URI webhooks;

    public PageHandler(Database database, Operators operators, Supplier<PipelineStatus> pipeline, URI webhooks) {
        this.status = new StatusWatch(pipeline);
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

    StatusWatch status() {
        return status;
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
        PageContext stranger = new PageContext(Operator.NOBODY, "", Form.parse(""), isGet(request));
        // Otherwise each new tab would hold a thread until the database's deadline. The overview is still tried,
        // because it names the cause if only some tables cannot be read.
        if (status.remembered().booksAway() && !request.getPath().equals("/")) {
            return status.now()
                    .thenCompose(now -> now.booksAway()
                            ? CompletableFuture.completedFuture(
                                    errorPage(stranger, new Notice(503, "The page cannot be read. Nothing was done.")))
                            : workers.answer(() -> orErrorPage(stranger, () -> signedIn(request, page))));
        }
        return workers.answer(() -> orErrorPage(stranger, () -> signedIn(request, page)));
    }

    private HttpResponse<byte[]> signedIn(HttpRequest<?> request, Function<PageContext, HttpResponse<byte[]>> page) {
        return context(request)
                .map(context -> orErrorPage(context, () -> {
                    operators.enforce(
                            context.user(),
                            request,
                            request.getAttribute(AccessTable.RULE, RouteRule.class)
                                    .orElseThrow());
                    return page.apply(context);
                }))
                .orElseGet(() -> HtmlResponses.redirect(Links.signIn(request)));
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

    /** Serves a file. {@code prepare} runs as a page does, and what it returns makes the file on the readers' threads. */
    CompletableFuture<HttpResponse<?>> download(
            HttpRequest<?> request, Executor readers, Function<PageContext, Supplier<HttpResponse<?>>> prepare) {
        CompletableFuture<Supplier<HttpResponse<?>>> file = new CompletableFuture<>();
        return show(request, context -> {
                    file.complete(prepare.apply(context));
                    return HtmlResponses.answer(HttpStatus.OK);
                })
                .thenApplyAsync(
                        page -> {
                            try {
                                return file.isDone() ? file.join().get() : page;
                            } catch (RuntimeException e) {
                                return errorPage(PageContext.signedOut(""), Notice.of(e));
                            }
                        },
                        readers);
    }

    /** For a page that takes seconds. On threads of its own, so that reloading it holds up nothing else. */
    CompletableFuture<HttpResponse<?>> showSlowly(
            HttpRequest<?> request, Function<PageContext, HttpResponse<byte[]>> page) {
        return download(request, slowWorkers, context -> () -> page.apply(context));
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
                        .map(operator -> new PageContext(
                                operator, Sessions.formToken(secret), Form.ofAddress(request), isGet(request))));
    }

    private static HttpResponse<byte[]> orErrorPage(PageContext context, Supplier<HttpResponse<byte[]>> page) {
        try {
            return page.get();
        } catch (AwaitsApprovalException held) {
            return HtmlResponses.redirect(Links.approval(held.approvalId()));
        } catch (RuntimeException e) {
            return errorPage(context, Notice.of(e));
        }
    }

    private static HttpResponse<byte[]> errorPage(PageContext context, Notice notice) {
        return HtmlResponses.page("failure", context, notice).status(notice.status());
    }

    private static boolean isGet(HttpRequest<?> request) {
        return request.getMethod() == HttpMethod.GET;
    }

    @Override
    public void close() {
        workers.close();
        signOnWorkers.close();
        slowWorkers.close();
        status.close();
    }
}
