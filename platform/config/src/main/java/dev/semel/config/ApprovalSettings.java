package dev.semel.config;

import java.time.Duration;

/** Whether changes of money need a second person, and how long a request waits for one. */
public record ApprovalSettings(boolean required, Duration expireAfter) {
    static ApprovalSettings read(Section section) {
        return new ApprovalSettings(
                section.optional("required", Values::flag).orElse(false),
                section.optional(
                                "expire-after",
                                Values.durationThat(
                                        time -> time.compareTo(Duration.ofDays(7)) <= 0, "must be at most 7d"))
                        .orElse(Duration.ofHours(24)));
    }
}
