package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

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
@Requires(beans = Pages.class)
public final class SignInController {
    public record SignIn(String next, Notice notice) {}

    private final Pages pages;

    SignInController(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<byte[]> home() {
        return Html.redirect("/");
    }

    @Get("/sign-in")
    CompletableFuture<HttpResponse<byte[]>> form(HttpRequest<?> request) {
        return pages.open(() -> form(request, Form.ofAddress(request), Notice.NONE));
    }

    @Post(value = "/sign-in", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> signIn(HttpRequest<?> request) {
        return submitted(request, form -> {
            // A fresh one, so that a cookie which someone planted beforehand is worth nothing.
            String secret = Sessions.newSecret();
            return switch (pages.sessions()
                    .signIn(
                            secret,
                            form.get("token"),
                            request.getRemoteAddress().getAddress().getHostAddress())) {
                case SIGNED_IN ->
                    Html.redirect(Links.afterSignIn(form.get("next"))).cookie(Sessions.cookie(request, secret));
                case WRONG_TOKEN -> form(request, form, new Notice(403, "That is not an operator's token."));
                case TOO_MANY_FAILURES ->
                    form(
                                    request,
                                    form,
                                    new Notice(
                                            429,
                                            "Too many wrong tokens came from this address. Try again in %d minutes."
                                                    .formatted(Sessions.FAILURE_WINDOW.toMinutes())))
                            .header("Retry-After", Long.toString(Sessions.FAILURE_WINDOW.toSeconds()));
            };
        });
    }

    @Post(value = "/sign-out", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> signOut(HttpRequest<?> request) {
        return submitted(request, form -> {
            Sessions.secretOf(request).ifPresent(pages.sessions()::signOut);
            return Html.redirect(Links.SIGN_IN);
        });
    }

    private CompletableFuture<HttpResponse<byte[]>> submitted(
            HttpRequest<?> request, Function<Form, HttpResponse<byte[]>> action) {
        return Requests.body(request)
                .thenCompose(body -> pages.open(() -> {
                    Form form = Form.parse(new String(body, UTF_8));
                    Sessions.requireOwnPage(request, form.get(Pages.FORM_TOKEN));
                    return action.apply(form);
                }));
    }

    private static MutableHttpResponse<byte[]> form(HttpRequest<?> request, Form fields, Notice notice) {
        Optional<String> known = Sessions.secretOf(request);
        String secret = known.orElseGet(Sessions::newSecret);
        MutableHttpResponse<byte[]> page = Html.page(
                        "signIn", Visit.signedOut(Sessions.formToken(secret)), new SignIn(fields.get("next"), notice))
                .status(notice.status());
        return known.isPresent() ? page : page.cookie(Sessions.cookie(request, secret));
    }
}
