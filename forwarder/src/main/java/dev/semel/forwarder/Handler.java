package dev.semel.forwarder;

import dev.semel.config.Section;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.providers.source.Source;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A source's {@code forward} settings, or one of a merchant's {@code webhooks}.
 *
 * @param source the source's name, or the merchant's and the webhook's with a colon between them
 * @param target null in a process that was not given the handler's secrets
 * @param from where a new handler starts; null for the moment it is first seen
 */
record Handler(
        String source,
        Subscription subscription,
        @Nullable HandlerTarget target,
        @Nullable Instant from,
        int concurrency,
        Duration timeout,
        Backoff backoff) {
    private static final Function<String, Duration> TIMEOUT =
            Values.durationThat(time -> time.toMillis() <= 120_000, "must be at most 2m");
    private static final Function<String, String> TYPE = Values.matching(
            "[^*,\\s]+\\*?|\\*",
            "must be a list of event types, each exact or ending in a star, such as [charge.refunded, invoice.*]");

    static Handler read(Section forward, Source source) {
        Optional<HandlerTarget> target = HandlerTarget.read(forward, source.provider());
        List<String> types = forward.has("types") ? forward.list("types", TYPE) : List.of();
        return read(forward, source.name(), new AccountEvents(source.account(), types), target);
    }

    static Handler read(Section webhook, MerchantChanges changes) {
        return read(webhook, changes.account(), changes, HandlerTarget.readStandard(webhook));
    }

    private static Handler read(
            Section forward, String name, Subscription subscription, Optional<HandlerTarget> target) {
        return new Handler(
                name,
                subscription,
                target.orElse(null),
                forward.optional("from", Handler::from)
                        .flatMap(Function.identity())
                        .orElse(null),
                forward.optional("concurrency", Values.integer(1, 64)).orElse(8),
                forward.optional("timeout", TIMEOUT).orElse(Duration.ofSeconds(20)),
                Backoff.read(forward));
    }

    String account() {
        return subscription.account();
    }

    String topic(Topics topics) {
        return subscription.topic(topics);
    }

    boolean isWebhook() {
        return subscription instanceof MerchantChanges;
    }

    private static Optional<Instant> from(String value) {
        try {
            return switch (value.toLowerCase(Locale.ROOT)) {
                case "now" -> Optional.empty();
                case "beginning" -> Optional.of(Instant.EPOCH);
                default -> Optional.of(Times.absolute(value, ZoneOffset.UTC));
            };
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "must be now, beginning, a date (2026-03-31) or a time (2026-03-31T18:00:00Z)", e);
        }
    }
}
