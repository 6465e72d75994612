package dev.semel.config;

import java.time.Duration;

/**
 * The payments API's settings.
 *
 * @param keyRetention how long an idempotency key and its stored answer are kept
 * @param resolveFor how long an unknown outcome is asked after before it becomes a case
 */
public record ApiSettings(Duration keyRetention, Duration resolveFor) {

    static ApiSettings read(Section section) {
        return new ApiSettings(
                section.optional("key-retention", ApiSettings::retention).orElse(Duration.ofDays(7)),
                section.optional("resolve-for", Values::duration).orElse(Duration.ofDays(1)));
    }

    private static Duration retention(String value) {
        Duration retention = Values.duration(value);
        if (retention.toHours() < 24) {
            throw new IllegalArgumentException("must be at least 24h, so that a client's retries find their key");
        }
        return retention;
    }
}
