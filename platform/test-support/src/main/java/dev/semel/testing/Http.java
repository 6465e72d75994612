package dev.semel.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Requests to a port on this machine. */
public final class Http {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The status is 0 when no answer came. */
    public record Answer(int status, Map<String, List<String>> headers, String body) {
        public JsonNode json() {
            return Json.read(body, JsonNode.class);
        }

        public String header(String name) {
            return headers.getOrDefault(name, List.of("")).get(0);
        }
    }

    private Http() {}

    public static Answer get(int port, String path, Map<String, String> headers) {
        return send(port, path, headers, HttpRequest.newBuilder());
    }

    public static Answer post(int port, String path, Map<String, String> headers, String body) {
        return send(port, path, headers, HttpRequest.newBuilder().POST(BodyPublishers.ofString(body)));
    }

    private static Answer send(int port, String path, Map<String, String> headers, HttpRequest.Builder request) {
        headers.forEach(request::header);
        request.uri(URI.create("http://127.0.0.1:" + port + path)).timeout(Duration.ofSeconds(60));
        try {
            HttpResponse<String> response = CLIENT.send(request.build(), BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.headers().map(), response.body());
        } catch (IOException e) {
            return new Answer(0, Map.of(), e.toString());
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
