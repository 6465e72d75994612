package dev.semel.system.cluster;

import dev.semel.common.Threads;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Histories;
import dev.semel.sandbox.History;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Traffic;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Plays the providers, and keeps their books. It sends at a steady rate, shuffled and with repeats, and tries each
 * delivery until it is acknowledged and never after.
 */
public final class Provider implements AutoCloseable {
    static final Gateway PROBED = Gateway.ADYEN_AUTOMATIC;

    private static final List<Gateway> GATEWAYS = List.of(Gateway.values());
    private static final int CONNECTIONS = 48;
    private static final int PAYMENTS_SHUFFLED_TOGETHER = 60;
    private static final Duration PROVIDER_TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Supplier<List<Integer>> ports;
    private final Histories histories;
    private final Histories probes;
    private final Random random;
    private final Queue<Paid> paid = new ConcurrentLinkedQueue<>();
    private final Map<String, Gateway> acknowledged = new ConcurrentHashMap<>();
    private final AtomicLong deliveries = new AtomicLong();
    private final AtomicLong retries = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final Semaphore free = new Semaphore(CONNECTIONS);
    private final ExecutorService connections = Executors.newCachedThreadPool(Threads.named("provider"));
    private final CompletableFuture<Void> sending;
    private volatile long enough = Long.MAX_VALUE;

    /** {@code ports} are those of the ingest instances behind the load balancer. */
    public Provider(long seed, int perSecond, Supplier<List<Integer>> ports) {
        this.ports = ports;
        this.random = new Random(seed);
        this.histories = new Histories(seed, Instant.now().minus(Duration.ofHours(4)));
        this.probes = new Histories(~seed, Instant.now().minus(Duration.ofHours(4)));
        this.sending = CompletableFuture.runAsync(() -> send(perSecond), connections);
    }

    private void send(int perSecond) {
        long start = System.nanoTime();
        for (long sent = 0; sent < enough; ) {
            for (Traffic.Delivery delivery : nextDeliveries()) {
                long early = start + sent++ * 1_000_000_000 / perSecond - System.nanoTime();
                if (early > 0 && enough == Long.MAX_VALUE) {
                    Threads.sleep(Duration.ofNanos(early));
                }
                free.acquireUninterruptibly();
                connections.execute(() -> {
                    deliver(delivery);
                    free.release();
                });
            }
        }
        free.acquireUninterruptibly(CONNECTIONS);
    }

    private List<Traffic.Delivery> nextDeliveries() {
        List<Traffic.Delivery> next = new ArrayList<>();
        for (int i = 0; i < PAYMENTS_SHUFFLED_TOGETHER; i++) {
            History history = histories.next(GATEWAYS.get(i % GATEWAYS.size()));
            paid.add(history.paid());
            history.webhooks()
                    .forEach(webhook -> next.addAll(Collections.nCopies(
                            random.nextInt(4) == 0 ? 2 : 1, new Traffic.Delivery(history.gateway(), webhook))));
        }
        Collections.shuffle(next, random);
        return next;
    }

    /** Makes enough new payments to touch every partition, and answers with their event IDs once they are acknowledged. */
    public List<String> probe() {
        List<History> payments =
                Stream.generate(() -> probes.nextPlain(PROBED)).limit(24).toList();
        payments.forEach(payment -> paid.add(payment.paid()));
        List<Webhook> webhooks = payments.stream()
                .flatMap(payment -> payment.webhooks().stream())
                .toList();
        CompletableFuture.allOf(webhooks.stream()
                        .map(webhook -> CompletableFuture.runAsync(
                                () -> deliver(new Traffic.Delivery(PROBED, webhook)), connections))
                        .toArray(CompletableFuture[]::new))
                .orTimeout(5, TimeUnit.MINUTES)
                .join();
        return webhooks.stream().map(Webhook::eventId).toList();
    }

    private void deliver(Traffic.Delivery delivery) {
        while (!attempt(delivery)) {
            retries.incrementAndGet();
            Threads.sleep(Duration.ofMillis(200));
        }
        acknowledged.put(delivery.webhook().eventId(), delivery.gateway());
        deliveries.incrementAndGet();
        bytes.addAndGet(delivery.webhook().body().length());
    }

    private boolean attempt(Traffic.Delivery delivery) {
        List<Integer> open = ports.get();
        int port = open.get(ThreadLocalRandom.current().nextInt(open.size()));
        SignedRequest signed = Signer.sign(delivery.gateway(), Deployment.SECRET, delivery.webhook(), Instant.now());
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port + "/webhooks/" + Deployment.sourceOf(delivery.gateway())))
                .timeout(PROVIDER_TIMEOUT)
                .POST(BodyPublishers.ofString(signed.body()));
        signed.headers().forEach(request::header);
        try {
            return http.send(request.build(), BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException noAnswer) {
            return false;
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
    }

    /** Returns when at least that many deliveries, and all of every payment begun, are acknowledged. */
    public void finish(long atLeast) {
        enough = atLeast;
        sending.orTimeout(30, TimeUnit.MINUTES).join();
    }

    public List<Paid> paid() {
        return List.copyOf(paid);
    }

    /** By event ID. */
    public Map<String, Gateway> acknowledged() {
        return acknowledged;
    }

    public long deliveries() {
        return deliveries.get();
    }

    public long retries() {
        return retries.get();
    }

    public long bytes() {
        return bytes.get();
    }

    @Override
    public void close() {
        enough = 0;
        connections.shutdownNow();
        free.release(Integer.MAX_VALUE / 2);
    }
}
