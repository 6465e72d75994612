package dev.semel.console;

import dev.semel.admin.access.Operator;
import dev.semel.admin.access.Operators;
import dev.semel.common.Json;
import dev.semel.common.Tokens;
import dev.semel.config.Credentials;
import dev.semel.config.Secret;
import dev.semel.config.SignOnSettings;
import dev.semel.core.Ids;
import dev.semel.database.Database;
import dev.semel.database.audit.Audit;
import dev.semel.web.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.cookie.Cookie;
import io.micronaut.http.cookie.SameSite;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Signs operators in and out. A session is stored under a digest of its cookie and the operator's token, so it is valid on
 * every instance that knows the token, and ends when the token is changed. A person who signed on has the client secret
 * in the token's place. Roles are looked up at each request, so a reload applies at once.
 */
record Sessions(Database database, Operators operators) {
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

    Optional<Operator> operatorOf(String secret) {
        Credentials credentials = operators.credentials();
        Map<String, Operator> byToken = tokenSessions(secret, credentials);
        return database.transaction(sql -> SessionStore.find(sql, ids(secret, credentials)))
                .flatMap(session -> {
                    String person = session.person();
                    return person == null
                            ? Optional.ofNullable(byToken.get(session.id()))
                            : credentials
                                    .signOn()
                                    .flatMap(settings ->
                                            operator(settings, Json.read(person, OpenIdProvider.Person.class)));
                });
    }

    /** The right token always works, since whoever guesses may share a proxy with everyone else. */
    Outcome signIn(String secret, String token, String address) {
        String client = Ids.derive("client", address);
        Optional<Credentials.OperatorToken> operator = operators.credentials().operatorWith(token);
        return database.transaction(sql -> {
            if (operator.isPresent()) {
                SessionStore.open(sql, id(secret, token), LIFETIME, null);
                Audit.record(sql, operator.get().name(), "sign in", Map.of());
                return Outcome.SIGNED_IN;
            }
            if (SessionStore.lockFailures(sql, client, FAILURE_WINDOW) >= MOST_FAILURES) {
                return Outcome.TOO_MANY_FAILURES;
            }
            SessionStore.fail(sql, client);
            return Outcome.WRONG_TOKEN;
        });
    }

    void signOn(String secret, SignOnSettings settings, OpenIdProvider.Person person) {
        Operator operator = operator(settings, person)
                .orElseThrow(() -> operators.refusal(
                        new Operator(person.name(), person.subject(), List.of()),
                        "signing on",
                        "%s is blocked, or is in no group that has a role here. The ID token's %s claim names %d groups"
                                .formatted(
                                        person.name(),
                                        settings.groupsClaim(),
                                        person.groups().size())));
        database.run(sql -> {
            SessionStore.open(sql, id(secret, settings), settings.sessionLifetime(), Json.text(person));
            Audit.record(sql, person.name(), "sign in", Map.of("subject", person.subject(), "roles", operator.roles()));
        });
    }

    void signOut(String secret) {
        Optional<Operator> operator = operatorOf(secret);
        database.run(sql -> {
            SessionStore.close(sql, ids(secret, operators.credentials()));
            operator.ifPresent(leaving -> Audit.record(sql, leaving.name(), "sign out", Map.of()));
        });
    }

    private static Optional<Operator> operator(SignOnSettings settings, OpenIdProvider.Person person) {
        return Optional.of(settings.grantsOf(person.name(), person.groups()))
                .filter(grants -> !grants.isEmpty())
                .map(grants -> new Operator(person.name(), person.subject(), grants));
    }

    /** Every ID that this cookie's session could have. */
    private static List<String> ids(String secret, Credentials credentials) {
        return Stream.concat(
                        tokenSessions(secret, credentials).keySet().stream(),
                        credentials.signOn().map(settings -> id(secret, settings)).stream())
                .toList();
    }

    private static Map<String, Operator> tokenSessions(String secret, Credentials credentials) {
        return credentials.operators().values().stream()
                .collect(Collectors.toMap(
                        operator -> id(secret, operator.token().reveal()), Operator::of, (first, second) -> first));
    }

    private static String id(String secret, String token) {
        return Ids.derive("session", secret, token);
    }

    private static String id(String secret, SignOnSettings settings) {
        return Ids.derive(
                "session",
                secret,
                settings.issuer().toString(),
                settings.clientSecret().reveal());
    }
}
