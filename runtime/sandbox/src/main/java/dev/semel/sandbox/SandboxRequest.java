package dev.semel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** An HTTP request, read in full. Header names are lower case; an absent query or header is empty. */
record SandboxRequest(String method, String path, String query, Map<String, String> headers, String body) {
    private static final int LONGEST_BODY = 1 << 20;

    static SandboxRequest read(HttpExchange exchange) throws IOException {
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
        byte[] body = exchange.getRequestBody().readNBytes(LONGEST_BODY + 1);
        if (body.length > LONGEST_BODY) {
            throw new Rejection(SandboxResponse.message(413, "The request is larger than 1 MiB."));
        }
        URI uri = exchange.getRequestURI();
        return new SandboxRequest(
                exchange.getRequestMethod(),
                uri.getPath(),
                Objects.toString(uri.getRawQuery(), ""),
                headers,
                new String(body, UTF_8));
    }

    String header(String name) {
        return headers.getOrDefault(name, "");
    }

    boolean isWrite() {
        return method.equals("POST");
    }

    String idempotencyKey() {
        return isWrite() ? header("idempotency-key") : "";
    }
}
