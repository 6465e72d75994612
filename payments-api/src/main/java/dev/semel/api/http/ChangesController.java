package dev.semel.api.http;

import static dev.semel.web.Authenticator.CALLER;

import dev.semel.ledger.outbox.ChangeFeed;
import dev.semel.web.Problem;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** It has threads of its own, so that waiting for Kafka holds up no other read. */
@MerchantApi
@Requires(beans = ChangeFeed.class)
@Controller(value = "/v1/changes", produces = MediaType.ALL)
@ExecuteOn(WorkerPool.FEED)
record ChangesController(ChangeFeed feed) {

    /**
     * Where to read.
     *
     * @param cursor the {@code next_cursor} of an earlier answer, or {@code now}. Without it, the oldest change that is kept comes first
     */
    record ChangesQuery(
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "100") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /** List the changes to your payments, oldest first. An expired cursor gets 410. */
    @Get
    ChangeFeed.ChangePage listChanges(@RequestAttribute(CALLER) String merchant, @RequestBean ChangesQuery query) {
        try {
            return feed.read(merchant, query.cursor(), query.limit());
        } catch (ChangeFeed.ExpiredCursorException e) {
            throw new Problem(
                            410,
                            "The cursor has expired: %s. Take a new one with cursor=%s, and then read your payments again from /v1/payments."
                                    .formatted(e.getMessage(), ChangeFeed.NOW))
                    .with("code", "cursor_expired");
        }
    }
}
