package dev.semel.console;

import dev.semel.common.Tokens;
import dev.semel.config.Credentials;
import dev.semel.config.Secret;
import dev.semel.core.Ids;
import dev.semel.database.Database;
import dev.semel.database.audit.Audit;
import dev.semel.web.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.cookie.Cookie;
import io.micronaut.http.cookie.SameSite;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Signs operators in and out. A session is stored under a digest of its cookie and the operator's token, so it is valid on
 * every instance that knows the token, and ends when the token is changed.
 */
record Sessions(Database database, Credentials credentials) {
    static final Duration FAILURE_WINDOW = Duration.ofMinutes(5);

    private static final int MOST_FAILURES = 10;
    private static final Duration LIFETIME = Duration.ofHours(12);
    private static final String COOKIE = "semel_session";

    enum Outcome {
        SIGNED_IN,
        WRONG_TOKEN,
        TOO_MANY_FAILURES
    }

    static String newSecret() {
        return Tokens.random(32);
    }

    /** The cookie's value. It is set before sign-in too, because the sign-in form's CSRF token is derived from it. */
    static Optional<String> secretOf(HttpRequest<?> request) {
        return request.getCookies()
                .findCookie(COOKIE)
                .map(Cookie::getValue)
                .filter(value -> value.matches("[0-9a-f]{64}"));
    }

    /** SameSite is Lax, so that a link from another site opens its page. No GET changes anything. */
    static Cookie cookie(HttpRequest<?> request, String secret) {
        // Behind a proxy that ends TLS, the form's origin tells what the browser sees.
        boolean secure = request.isSecure()
                || request.getHeaders().getOrigin().orElse("").startsWith("https://");
        return Cookie.of(COOKIE, secret)
                .path("/")
                .httpOnly(true)
                .sameSite(SameSite.Lax)
                .secure(secure);
    }

    static String formToken(String secret) {
        return Ids.derive("form", secret);
    }

    /** Refuses a cross-site request. */
    static void requireOwnPage(HttpRequest<?> request, String formToken) {
        boolean elsewhere = request.getHeaders()
                .findFirst("Sec-Fetch-Site")
                .filter(site -> !site.equals("same-origin"))
                .isPresent();
        if (elsewhere
                || secretOf(request)
                        .filter(secret -> new Secret(formToken(secret)).matches(formToken))
                        .isEmpty()) {
            throw new Problem(
                    403, "The form has expired, or came from another site. Nothing was done. Load its page again");
        }
    }

    Optional<String> operatorOf(String secret) {
        Map<String, String> candidates = candidates(secret);
        return database.transaction(sql -> SessionStore.find(sql, candidates.keySet()))
                .map(candidates::get);
    }

    /** Past the limit even the right token is refused. Otherwise guessing could go on. */
    Outcome signIn(String secret, String token, String address) {
        String client = Ids.derive("client", address);
        return database.transaction(sql -> {
            if (SessionStore.lockFailures(sql, client, FAILURE_WINDOW) >= MOST_FAILURES) {
                return Outcome.TOO_MANY_FAILURES;
            }
            Optional<String> operator = credentials.operatorWith(token);
            if (operator.isEmpty()) {
                SessionStore.fail(sql, client);
                return Outcome.WRONG_TOKEN;
            }
            SessionStore.open(sql, id(secret, token), LIFETIME);
            Audit.record(sql, operator.get(), "sign in", Map.of());
            return Outcome.SIGNED_IN;
        });
    }

    void signOut(String secret) {
        database.run(sql -> SessionStore.close(sql, candidates(secret).keySet()));
    }

    /** Each operator's name, by the ID that the session would have if it were theirs. */
    private Map<String, String> candidates(String secret) {
        return credentials.operators().entrySet().stream()
                .collect(Collectors.toMap(
                        operator -> id(secret, operator.getValue().reveal()),
                        Map.Entry::getKey,
                        (first, second) -> first));
    }

    private static String id(String secret, String token) {
        return Ids.derive("session", secret, token);
    }
}
