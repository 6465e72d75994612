package dev.semel.web;

import dev.semel.common.Json;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** An error answer, in {@code application/problem+json}. Throwing one from a route sends it. */
public final class Problem extends RuntimeException {

    private final int status;
    private final Map<String, Object> body = new LinkedHashMap<>();
    private final Map<String, String> headers = new LinkedHashMap<>();

    public Problem(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
        body.put("type", "about:blank");
        body.put("title", HttpStatus.valueOf(status).getReason());
        body.put("status", status);
        body.put("detail", detail);
    }

    public static Problem badField(String field, String restOfSentence) {
        return new Problem(400, field + " " + restOfSentence).with("field", field);
    }

    public static Problem unavailable(String detail) {
        return new Problem(503, detail).retryAfter(Duration.ofSeconds(5));
    }

    public Problem with(String member, Object value) {
        body.put(member, value);
        return this;
    }

    public Problem header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    public Problem retryAfter(Duration wait) {
        return header("Retry-After", Long.toString(wait.toSeconds()));
    }

    public byte[] body() {
        return Json.bytes(body);
    }

    public MutableHttpResponse<byte[]> response() {
        MutableHttpResponse<byte[]> response = Responses.json(status, body());
        headers.forEach(response::header);
        return response;
    }
}
