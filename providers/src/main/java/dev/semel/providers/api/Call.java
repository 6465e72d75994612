package dev.semel.providers.api;

import java.util.Map;

/** An exact request, without credentials. It is stored before the first send, so that every retry is the same. */
public record Call(String path, Map<String, String> headers, String body) {

    /** For an operation that sends nothing. */
    public static final Call NONE = new Call("", Map.of(), "");
}
