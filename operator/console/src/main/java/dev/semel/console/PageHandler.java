package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.admin.Operators;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.database.Database;
import dev.semel.web.Requests;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Every page is served through here: it finds who is signed in, guards changes, and turns a failure into an error page. */
public final class PageHandler implements AutoCloseable {
    /** The field or header that carries {@link PageContext#formToken}. */
    static final String FORM_TOKEN = "form-token";

    private final WorkerPool workers = new WorkerPool("pages", 6, 64);
    private final Operators operators;
    private final Sessions sessions;
    private final URI webhooks;

    public PageHandler(Database database, Operators operators, URI webhooks) {
        this.operators = operators;
        this.sessions = new Sessions(database, operators.credentials());
        this.webhooks = webhooks;
    }

    Sessions sessions() {
        return sessions;
    }

    URI webhooks() {
        return webhooks;
    }

    /** Serves a page that needs no sign-in. */
    CompletableFuture<HttpResponse<byte[]>> open(Supplier<HttpResponse<byte[]>> page) {
        return workers.answer(() -> orErrorPage(PageContext.signedOut(""), page));
    }

    /** Serves a page to a signed-in operator, and sends anyone else to the sign-in form. */
    CompletableFuture<HttpResponse<byte[]>> show(
            HttpRequest<?> request, Function<PageContext, HttpResponse<byte[]>> page) {
        return open(() -> context(request)
                .map(context -> orErrorPage(context, () -> page.apply(context)))
                .orElseGet(() -> HtmlResponses.redirect(Links.signIn(request))));
    }

    /** Handles a form that changes something. */
    CompletableFuture<HttpResponse<byte[]>> change(
            HttpRequest<?> request, BiFunction<PageContext, Form, HttpResponse<byte[]>> action) {
        return Requests.body(request)
                .thenCompose(body -> show(request, context -> {
                    Form form = Form.parse(new String(body, UTF_8));
                    requireChangeAllowed(request, context, form.get(FORM_TOKEN));
                    return action.apply(context, form);
                }));
    }

    void requireChangeAllowed(HttpRequest<?> request, PageContext context, String formToken) {
        Sessions.requireOwnPage(request, formToken);
        operators.requireWriter(context.operator());
    }

    private Optional<PageContext> context(HttpRequest<?> request) {
        return Sessions.secretOf(request)
                .flatMap(secret -> sessions.operatorOf(secret)
                        .map(operator -> new PageContext(
                                operator,
                                operators.credentials().readOnly().contains(operator),
                                Sessions.formToken(secret),
                                Form.ofAddress(request))));
    }

    private static HttpResponse<byte[]> orErrorPage(PageContext context, Supplier<HttpResponse<byte[]>> page) {
        try {
            return page.get();
        } catch (RuntimeException e) {
            Notice notice = Notice.of(e);
            return HtmlResponses.page("failure", context, notice).status(notice.status());
        }
    }

    @Override
    public void close() {
        workers.close();
    }
}
