package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.console.view.PageContext;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes the console's responses, each with the security headers. */
final class HtmlResponses {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** Templates escape markup, but not control characters or those that reverse the direction of text. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t\\n\\r]]");

    private HtmlResponses() {}

    static MutableHttpResponse<byte[]> page(String template, PageContext context, Object content) {
        StringOutput html = new StringOutput();
        TEMPLATES.render(template + ".jte", Map.of("context", context, "page", content), html);
        String visible = INVISIBLE
                .matcher(html.toString())
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
        return answer(HttpStatus.OK).contentType("text/html; charset=utf-8").body(visible.getBytes(UTF_8));
    }

    static MutableHttpResponse<byte[]> redirect(String path) {
        return answer(HttpStatus.SEE_OTHER).header("Location", path);
    }

    static MutableHttpResponse<byte[]> answer(HttpStatus status) {
        return HttpResponse.<byte[]>status(status)
                .header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("X-Frame-Options", "DENY")
                .header("Referrer-Policy", "same-origin")
                .header("Cross-Origin-Opener-Policy", "same-origin")
                .header("Cache-Control", "no-store");
    }
}
