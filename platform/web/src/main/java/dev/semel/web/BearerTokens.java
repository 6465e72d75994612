package dev.semel.web;

import dev.semel.core.Ids;
import io.micronaut.http.HttpRequest;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Finds who holds a request's bearer token, and slows an address that tries many wrong ones. A right token is never
 * slowed, because a guesser may share a proxy with everyone else.
 */
public final class BearerTokens {
    static final int FREE_GUESSES = 10;

    private static final String BEARER = "Bearer ";
    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final int MOST_ADDRESSES = 10_000;
    /** Holds an answer back for a second, and no thread. */
    public static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    /** Digests, so that one stale key which a client keeps sending counts once. */
    private record Guesses(long since, Set<String> digests) {}

    private final Map<String, Guesses> byAddress = new LinkedHashMap<>();
    private final String wanted;
    private final LongSupplier nanoTime;

    /** {@code wanted} names the kind of token in errors. */
    public BearerTokens(String wanted, LongSupplier nanoTime) {
        this.wanted = wanted;
        this.nanoTime = nanoTime;
    }

    public <T> CompletableFuture<T> holder(HttpRequest<?> request, Function<String, Optional<T>> find) {
        String token = request.getHeaders()
                .getAuthorization()
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip())
                .orElseThrow(this::unauthorized);
        Optional<T> holder = find.apply(token);
        if (holder.isPresent()) {
            return CompletableFuture.completedFuture(holder.get());
        }
        if (!isOneTooMany(request.getRemoteAddress().getAddress().getHostAddress(), token)) {
            throw unauthorized();
        }
        return CompletableFuture.supplyAsync(
                () -> {
                    throw new Problem(
                                    429, "That is not %s, and many wrong ones came from this address".formatted(wanted))
                            .retryAfter(WINDOW);
                },
                AFTER_A_PAUSE);
    }

    synchronized boolean isOneTooMany(String address, String wrongToken) {
        long now = nanoTime.getAsLong();
        for (Iterator<Guesses> oldest = byAddress.values().iterator(); oldest.hasNext(); oldest.remove()) {
            if (now - oldest.next().since() < WINDOW.toNanos() && byAddress.size() <= MOST_ADDRESSES) {
                break;
            }
        }
        Set<String> seen = byAddress
                .computeIfAbsent(address, first -> new Guesses(now, new HashSet<>()))
                .digests();
        String digest = Ids.digest(wrongToken);
        if (seen.size() < FREE_GUESSES) {
            seen.add(digest);
        }
        return !seen.contains(digest);
    }

    private Problem unauthorized() {
        return new Problem(401, "Send " + wanted + " as Authorization: Bearer").header("WWW-Authenticate", "Bearer");
    }
}
