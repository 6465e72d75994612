package dev.semel.sandbox;

import java.util.Map;

/** What a caller attached to an operation. Absent text is empty. */
record Labels(String reference, Map<String, String> metadata, String idempotencyKey) {
    static final Labels NONE = new Labels("", Map.of(), "");

    static Labels reference(String reference) {
        return new Labels(reference, Map.of(), "");
    }
}
