package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.config.Secret;
import dev.semel.config.SignOnSettings;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.web.Problem;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.cookie.Cookie;
import io.micronaut.http.cookie.SameSite;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Signs people in through the OpenID provider. A cookie ties the provider's answer to the browser that asked. */
@Controller(value = Links.SIGN_ON, produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
final class SignOnController {
    private static final String COOKIE = "semel_sign_on";
    private static final Pattern SECRET_AND_NEXT =
            Pattern.compile("([0-9a-f]{64})\\.((?:[\\w-]{4})*+(?:[\\w-]{2,3})?)");
    private static final Duration TO_SIGN_IN = Duration.ofMinutes(15);

    private final PageHandler pages;
    private volatile @Nullable OpenIdProvider discovered;

    SignOnController(PageHandler pages) {
        this.pages = pages;
    }

    @Get
    CompletableFuture<HttpResponse<byte[]>> begin(HttpRequest<?> request) {
        return pages.signOn(() -> {
            OpenIdProvider provider = provider();
            String secret = Sessions.newSecret();
            String next = Links.afterSignIn(Form.ofAddress(request).get("next"));
            String value = secret + "."
                    + Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString((next.length() > 2_000 ? "/" : next).getBytes(UTF_8));
            return HtmlResponses.redirect(provider.signInAddress(secret).toString())
                    .cookie(cookie(provider.settings(), value).maxAge(TO_SIGN_IN));
        });
    }

    @Get("/callback")
    CompletableFuture<HttpResponse<byte[]>> finish(HttpRequest<?> request) {
        return pages.signOn(() -> {
            Form answer = Form.ofAddress(request);
            Matcher begun = request.getCookies()
                    .findCookie(COOKIE)
                    .map(cookie -> SECRET_AND_NEXT.matcher(cookie.getValue()))
                    .filter(found -> found.matches()
                            && new Secret(OpenIdProvider.state(found.group(1))).matches(answer.get("state")))
                    .orElseThrow(
                            () -> new Problem(
                                    403,
                                    "This sign-on has expired, or did not begin in this browser at sign-on.console-url. Sign in again"));
            if (answer.get("code").isEmpty()) {
                throw new Problem(403, "The sign-on provider did not let you in: " + answer.get("error"));
            }
            OpenIdProvider provider = provider();
            String session = Sessions.newSecret();
            pages.sessions().signOn(session, provider.settings(), provider.redeem(answer.get("code"), begun.group(1)));
            return HtmlResponses.redirect(
                            Links.afterSignIn(new String(Base64.getUrlDecoder().decode(begun.group(2)), UTF_8)))
                    .cookie(Sessions.cookie(request, session).secure(isSecure(provider.settings())))
                    .cookie(cookie(provider.settings(), "").maxAge(0));
        });
    }

    /** Found anew after each reload. */
    @SuppressWarnings("ReferenceEquality")
    private OpenIdProvider provider() {
        SignOnSettings settings = pages.operators()
                .credentials()
                .signOn()
                .orElseThrow(() -> new Problem(404, "Single sign-on is not configured"));
        OpenIdProvider known = discovered;
        if (known == null || known.settings() != settings) {
            known = OpenIdProvider.discover(settings);
            discovered = known;
        }
        return known;
    }

    private static Cookie cookie(SignOnSettings settings, String value) {
        return Cookie.of(COOKIE, value)
                .path(Links.SIGN_ON)
                .httpOnly(true)
                .sameSite(SameSite.Lax)
                .secure(isSecure(settings));
    }

    private static boolean isSecure(SignOnSettings settings) {
        return "https".equals(settings.consoleUrl().getScheme());
    }
}
