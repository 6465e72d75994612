package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Calls the operator API. */
final class OperatorClient {
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();
    private final String url;
    private final String token;

    OperatorClient(String url, String token) {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new BadInputException("SEMEL_URL must look like http://127.0.0.1:8081");
        }
        if (!token.strip().matches("\\p{Print}+")) {
            throw new BadInputException("SEMEL_TOKEN must be printable ASCII");
        }
        this.url = url.replaceFirst("/+$", "");
        this.token = token.strip();
    }

    static String segment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Parameters come as name and value in turn; one with a null value is left out. */
    JsonNode get(String path, @Nullable Object... parameters) {
        return call(request(path, parameters).GET());
    }

    JsonNode post(String path, byte[] body, @Nullable Object... parameters) {
        return call(request(path, parameters)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofByteArray(body)));
    }

    private HttpRequest.Builder request(String path, @Nullable Object[] parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            if (parameters[i + 1] != null) {
                query.add(parameters[i] + "=" + segment(String.valueOf(parameters[i + 1])));
            }
        }
        return HttpRequest.newBuilder(URI.create(url + "/admin" + path + query))
                .header("Authorization", "Bearer " + token)
                .timeout(Duration.ofMinutes(2));
    }

    private JsonNode call(HttpRequest.Builder request) {
        HttpResponse<byte[]> response;
        try {
            response =
                    http.sendAsync(request.build(), BodyHandlers.ofByteArray()).join();
        } catch (CompletionException e) {
            throw new OutageException("Semel at " + url, requireNonNullElse(e.getCause(), e));
        }
        if (!response.headers().firstValue("Content-Type").orElse("").contains("json")) {
            throw new OperatorException(
                    "%s answered %d, and not as Semel's api port does".formatted(url, response.statusCode()));
        }
        JsonNode answer = Json.read(response.body(), JsonNode.class);
        String detail = answer.path("detail").asText();
        return switch (response.statusCode()) {
            case 200, 201, 202 -> answer;
            case 400, 403, 404, 409, 413, 422 -> throw new BadInputException(detail);
            case 401 ->
                throw new OperatorException(
                        "Semel at " + url + " knows no operator with that token; check SEMEL_TOKEN");
            case 503 -> throw new OutageException("Semel at " + url, detail);
            default -> throw new OperatorException(detail);
        };
    }

    /** The source of that name, or without one all of them. */
    List<JsonNode> sources(@Nullable String name) {
        JsonNode all = get("/sources").path("data");
        List<JsonNode> chosen = all.valueStream()
                .filter(entry -> name == null || entry.path("source").asText().equals(name))
                .toList();
        if (chosen.isEmpty()) {
            throw new BadInputException(
                    "No such source. The sources are: " + String.join(", ", all.findValuesAsText("source")));
        }
        return chosen;
    }
}
