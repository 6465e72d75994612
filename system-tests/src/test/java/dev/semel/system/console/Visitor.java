package dev.semel.system.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.system.rig.Deployment;
import dev.semel.testing.Http;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A browser without a browser: a cookie, and the token of the last form that it was given. */
public record Visitor(int port, String cookie, String formToken) {
    private static final Pattern FORM_TOKEN = Pattern.compile("name=\"form-token\" value=\"(\\w+)\"");

    public static Visitor arrive(Deployment semel) {
        Http.Answer form = Http.get(semel.apiPort(), "/console/sign-in", Map.of());
        return new Visitor(semel.apiPort(), cookieOf(form), formTokenOf(form));
    }

    public static Visitor signedIn(Deployment semel, String token) {
        Http.Answer answer = arrive(semel).post("/console/sign-in", "token=" + token);
        assertThat(answer.status()).as(answer.body()).isEqualTo(303);
        return withCookie(semel, cookieOf(answer));
    }

    public static Visitor withCookie(Deployment semel, String cookie) {
        Visitor visitor = new Visitor(semel.apiPort(), cookie, "");
        return visitor.withFormToken(formTokenOf(visitor.get("/console/cases")));
    }

    Visitor at(Deployment other) {
        return new Visitor(other.apiPort(), cookie, formToken);
    }

    Visitor withFormToken(String other) {
        return new Visitor(port, cookie, other);
    }

    public Http.Answer get(String path) {
        return Http.get(port, path, Map.of("Cookie", cookie));
    }

    public Http.Answer post(String path, String fields) {
        return post(path, fields, Map.of());
    }

    Http.Answer post(String path, String fields, Map<String, String> moreHeaders) {
        Map<String, String> headers = new HashMap<>(moreHeaders);
        headers.putAll(
                Map.of("Cookie", cookie, "Content-Type", "application/x-www-form-urlencoded", "form-token", formToken));
        return Http.post(port, path, headers, "form-token=" + formToken + "&" + fields);
    }

    private static String cookieOf(Http.Answer answer) {
        return answer.header("set-cookie").replaceFirst(";.*", "");
    }

    private static String formTokenOf(Http.Answer page) {
        return FORM_TOKEN
                .matcher(page.body())
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(page))
                .group(1);
    }
}
