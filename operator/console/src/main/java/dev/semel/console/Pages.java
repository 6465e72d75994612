package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.admin.Operators;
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

/** The way to every page: it finds who is signed in, guards changes, and turns a failure into a page. */
public final class Pages implements AutoCloseable {
    /** The field or header that carries {@link Visit#formToken}. */
    static final String FORM_TOKEN = "form-token";

    private final WorkerPool workers = new WorkerPool("pages", 6, 64);
    private final Operators operators;
    private final Sessions sessions;
    private final URI webhooks;

    public Pages(Database database, Operators operators, URI webhooks) {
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

    /** For whoever asks, signed in or not. */
    CompletableFuture<HttpResponse<byte[]>> open(Supplier<HttpResponse<byte[]>> page) {
        return workers.answer(() -> explained(Visit.signedOut(""), page));
    }

    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request, Function<Visit, HttpResponse<byte[]>> page) {
        return open(() -> visit(request)
                .map(visit -> explained(visit, () -> page.apply(visit)))
                .orElseGet(() -> Html.redirect(Links.signIn(request))));
    }

    /** For a form that changes something. */
    CompletableFuture<HttpResponse<byte[]>> change(
            HttpRequest<?> request, BiFunction<Visit, Form, HttpResponse<byte[]>> action) {
        return Requests.body(request)
                .thenCompose(body -> show(request, visit -> {
                    Form form = Form.parse(new String(body, UTF_8));
                    requireChangeAllowed(request, visit, form.get(FORM_TOKEN));
                    return action.apply(visit, form);
                }));
    }

    void requireChangeAllowed(HttpRequest<?> request, Visit visit, String formToken) {
        Sessions.requireOwnPage(request, formToken);
        operators.requireWriter(visit.operator());
    }

    private Optional<Visit> visit(HttpRequest<?> request) {
        return Sessions.secretOf(request)
                .flatMap(secret -> sessions.operatorOf(secret)
                        .map(operator -> new Visit(
                                operator,
                                operators.credentials().readOnly().contains(operator),
                                Sessions.formToken(secret),
                                Form.ofAddress(request))));
    }

    private static HttpResponse<byte[]> explained(Visit visit, Supplier<HttpResponse<byte[]>> page) {
        try {
            return page.get();
        } catch (RuntimeException e) {
            Notice notice = Notice.of(e);
            return Html.page("failure", visit, notice).status(notice.status());
        }
    }

    @Override
    public void close() {
        workers.close();
    }
}
