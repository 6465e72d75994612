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
        var retention = Values.durationThat(
                time -> time.toHours() >= 24, "must be at least 24h, so that a client's retries find their key");
        return new ApiSettings(
                section.optional("key-retention", retention).orElse(Duration.ofDays(7)),
                section.optional("resolve-for", Values::duration).orElse(Duration.ofDays(1)));
    }
}
