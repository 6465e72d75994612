package dev.semel.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.semel.console.view.Links;
import dev.semel.core.Ids;
import dev.semel.web.Problem;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The style sheet, the script and the icon. Their addresses change with their content, so browsers can keep them. */
@Controller(value = "/console/assets", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public final class AssetController {
    private record Asset(String type, String content, String version) {}

    private static final Map<String, Asset> BY_NAME = Map.ofEntries(
            load("console.css", "text/css"), load("console.js", "text/javascript"), load("icon.svg", "image/svg+xml"));

    public static String link(String name) {
        return Links.to(
                "/console/assets/" + name,
                "v",
                requireNonNull(BY_NAME.get(name)).version());
    }

    @Get("/{name}")
    HttpResponse<byte[]> get(HttpRequest<?> request, @PathVariable String name) {
        Asset asset = BY_NAME.get(name);
        if (asset == null) {
            throw new Problem(404, "No such file");
        }
        MutableHttpResponse<byte[]> answer = HtmlResponses.answer(HttpStatus.OK)
                .contentType(asset.type() + "; charset=utf-8")
                .body(asset.content().getBytes(UTF_8));
        // During an upgrade, an older instance can be asked for a newer version.
        if (asset.version().equals(request.getParameters().get("v"))) {
            answer.getHeaders().set("Cache-Control", "max-age=31536000, immutable");
        }
        return answer;
    }

    private static Map.Entry<String, Asset> load(String name, String type) {
        try (InputStream file = requireNonNull(AssetController.class.getResourceAsStream(name), name)) {
            String content = new String(file.readAllBytes(), UTF_8);
            return Map.entry(name, new Asset(type, content, Ids.derive("v", content)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
