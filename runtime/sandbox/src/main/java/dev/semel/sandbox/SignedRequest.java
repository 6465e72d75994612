package dev.semel.sandbox;

import java.util.Map;

/** A webhook ready to be posted. Send the body as UTF-8. */
public record SignedRequest(Map<String, String> headers, String body) {
    public SignedRequest {
        headers = Map.copyOf(headers);
    }
}
