package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.Notice;
import dev.semel.console.view.PageContext;
import dev.semel.web.BearerTokens;
import dev.semel.web.Requests;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record SignInController(PageHandler pages) {
    private static final Notice TOO_MANY =
            new Notice(429, "That is not an operator's token, and many wrong ones came from this address.");

    public record SignIn(String next, Notice notice, boolean offersSignOn) {}

    @Get
    HttpResponse<byte[]> home() {
        return HtmlResponses.redirect("/");
    }

    @Get("/sign-in")
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.open(() -> form(request, Form.ofAddress(request), Notice.NONE));
    }

    @Post(value = "/sign-in", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> signIn(HttpRequest<?> request) {
        return submitted(request, form -> {
                    // A new cookie prevents session fixation.
                    String secret = Sessions.newSecret();
                    String address = request.getRemoteAddress().getAddress().getHostAddress();
                    return switch (pages.sessions().signIn(secret, form.get("token"), address)) {
                        case SIGNED_IN ->
                            HtmlResponses.redirect(Links.afterSignIn(form.get("next")))
                                    .cookie(Sessions.cookie(request, secret));
                        case WRONG_TOKEN -> form(request, form, new Notice(403, "That is not an operator's token."));
                        case TOO_MANY_FAILURES ->
                            form(request, form, TOO_MANY)
                                    .header("Retry-After", Long.toString(Sessions.FAILURE_WINDOW.toSeconds()));
                    };
                })
                .thenCompose(answer -> answer.code() == TOO_MANY.status()
                        ? CompletableFuture.supplyAsync(() -> answer, BearerTokens.AFTER_A_PAUSE)
                        : CompletableFuture.completedFuture(answer));
    }

    @Post(value = "/sign-out", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> signOut(HttpRequest<?> request) {
        return submitted(request, form -> {
            Sessions.secretOf(request).ifPresent(pages.sessions()::signOut);
            return HtmlResponses.redirect(Links.SIGN_IN);
        });
    }

    private CompletableFuture<HttpResponse<byte[]>> submitted(
            HttpRequest<?> request, Function<Form, HttpResponse<byte[]>> action) {
        return Requests.body(request)
                .thenCompose(body -> pages.open(() -> {
                    Form form = Form.parse(new String(body, UTF_8));
                    Sessions.requireOwnPage(request, form.get(PageHandler.FORM_TOKEN));
                    return action.apply(form);
                }));
    }

    private MutableHttpResponse<byte[]> form(HttpRequest<?> request, Form fields, Notice notice) {
        Optional<String> known = Sessions.secretOf(request);
        String secret = known.orElseGet(Sessions::newSecret);
        MutableHttpResponse<byte[]> page = HtmlResponses.page(
                        "signIn",
                        PageContext.signedOut(Sessions.formToken(secret)),
                        new SignIn(
                                fields.get("next"),
                                notice,
                                pages.operators().credentials().signOn().isPresent()))
                .status(notice.status());
        return known.isPresent() ? page : page.cookie(Sessions.cookie(request, secret));
    }
}
