package dev.semel.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Posts signed webhooks, and retries each until it is answered with 2xx. Safe to use from any thread. */
public final class Webhooks {
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(4);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(TIMEOUT)
            .build();
    private final Workers senders = new Workers("sandbox-webhooks", 32);
    private final Map<Gateway, Endpoint> endpoints = new ConcurrentHashMap<>();
    private final Set<String> delivered = ConcurrentHashMap.newKeySet();
    private final AtomicLong deliveries = new AtomicLong();
    private final List<Letter> lost = new ArrayList<>();
    private final Backlog backlog;
    private final Duration lateness;
    private volatile boolean enabled = true;

    private record Endpoint(URI url, String secret) {}

    record Letter(Gateway gateway, Webhook webhook, boolean late) {}

    Webhooks(Backlog backlog, Duration lateness) {
        this.backlog = backlog;
        this.lateness = lateness;
    }

    /** Sets or changes a gateway's endpoint; retries follow the change. Events from before it had one are never sent. */
    public void sendTo(Gateway gateway, URI url, String secret) {
        if (url.getHost() == null || !("http".equals(url.getScheme()) || "https".equals(url.getScheme()))) {
            throw new IllegalArgumentException(
                    "The webhook URL of %s must be an absolute http or https URL".formatted(gateway));
        }
        if (!secret.matches(gateway == Gateway.STRIPE ? ".+" : "(\\p{XDigit}{2})+")) {
            throw new IllegalArgumentException(
                    "The webhook secret of %s must not be empty, and for Adyen must be hexadecimal".formatted(gateway));
        }
        endpoints.put(gateway, new Endpoint(url, secret));
    }

    /** Events that happen while delivery is off are never sent, though Stripe lists them. Earlier ones carry on. */
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    /**
     * Waits until every webhook that is due has been accepted, and no deferred write or pending outcome can cause
     * another. Returns false if the time runs out first.
     */
    public boolean awaitDelivered(Duration timeout) throws InterruptedException {
        return backlog.awaitEmpty(timeout);
    }

    /** How many posts were answered with 2xx, doubles included. */
    public long deliveries() {
        return deliveries.get();
    }

    /** Sends what {@link Fault#WEBHOOK_LOST} withheld, like a manual resend from a dashboard, and says how many. */
    public synchronized int resendLost() {
        int count = lost.size();
        for (Letter letter : lost) {
            backlog.add();
            senders.run(() -> attempt(letter, FIRST_RETRY));
        }
        lost.clear();
        return count;
    }

    /** Decides the webhook's fate, and leaves it in the turn's outbox until {@link #post} is called. */
    synchronized void prepare(Gateway gateway, Webhook webhook, Turn turn) {
        if (!enabled || !endpoints.containsKey(gateway)) {
            return;
        }
        if (turn.suffers(Fault.WEBHOOK_LOST)) {
            lost.add(new Letter(gateway, webhook, false));
            return;
        }
        backlog.add();
        turn.outbox.add(new Letter(gateway, webhook, turn.suffers(Fault.WEBHOOK_LATE)));
        if (turn.suffers(Fault.WEBHOOK_DOUBLED)) {
            backlog.add();
            turn.outbox.add(new Letter(gateway, webhook, false));
        }
    }

    /** Tries each letter that is not late once, in order, and then runs the sequel. */
    void post(List<Letter> letters, Runnable sequel) {
        if (letters.isEmpty()) {
            sequel.run();
            return;
        }
        senders.run(() -> {
            for (Letter letter : letters) {
                if (letter.late()) {
                    senders.after(lateness, () -> attempt(letter, FIRST_RETRY));
                } else {
                    attempt(letter, FIRST_RETRY);
                }
            }
            sequel.run();
        });
    }

    boolean wasDelivered(String eventId) {
        return delivered.contains(eventId);
    }

    void close() {
        senders.close();
    }

    private void attempt(Letter letter, Duration retryAfter) {
        if (accepted(letter)) {
            delivered.add(letter.webhook().eventId());
            deliveries.incrementAndGet();
            backlog.done();
            return;
        }
        Duration next = Collections.min(List.of(retryAfter.multipliedBy(2), LONGEST_RETRY));
        senders.after(retryAfter, () -> attempt(letter, next));
    }

    private boolean accepted(Letter letter) {
        Endpoint endpoint = requireNonNull(endpoints.get(letter.gateway()));
        // Real time, so that a receiver's replay window still works after a test has moved the sandbox's clock.
        SignedRequest signed = Signer.sign(letter.gateway(), endpoint.secret(), letter.webhook(), Instant.now());
        HttpRequest.Builder request = HttpRequest.newBuilder(endpoint.url())
                .timeout(TIMEOUT)
                .POST(HttpRequest.BodyPublishers.ofString(signed.body()));
        signed.headers().forEach(request::header);
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            / 100
                    == 2;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
