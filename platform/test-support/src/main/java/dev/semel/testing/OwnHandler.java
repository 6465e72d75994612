package dev.semel.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.stripe.exception.SignatureVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.semel.common.Json;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/** A team's own webhook handler, which checks signatures with code that is not Semel's. */
public final class OwnHandler implements AutoCloseable {
    public static final String SECRET = "0F1E2D3C".repeat(8);

    public static final String STANDARD_SECRET = "whsec_" + "c2hpcHBpbmch".repeat(3);

    /** One request. */
    public record Call(String eventId, Instant at, Map<String, List<String>> headers, String body) {
        public String header(String name) {
            return headers.getOrDefault(name, List.of("")).get(0);
        }
    }

    public record Reply(int status, Map<String, String> headers, int bodyBytes) {
        public static final Reply OK = of(200);

        public Reply(int status, Map<String, String> headers) {
            this(status, headers, 0);
        }

        public static Reply of(int status) {
            return new Reply(status, Map.of());
        }
    }

    private final int port = Machine.freePort();
    private final Predicate<Call> isAuthentic;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Collection<Call> calls = new ConcurrentLinkedQueue<>();
    private final Collection<String> accepted = new ConcurrentLinkedQueue<>();
    private final Collection<Call> forged = new ConcurrentLinkedQueue<>();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private volatile Function<Call, Reply> behaviour = call -> Reply.OK;
    private HttpServer server;

    public OwnHandler(Predicate<Call> isAuthentic) {
        this.isAuthentic = isAuthentic;
        start();
    }

    public static OwnHandler forStripe() {
        return new OwnHandler(call -> {
            try {
                // Far less than the library's usual five minutes, so that only a fresh signature passes.
                return com.stripe.net.Webhook.Signature.verifyHeader(
                                call.body(), call.header("Stripe-Signature"), SECRET, 30)
                        && Json.read(call.body(), JsonNode.class)
                                .path("id")
                                .asText()
                                .equals(call.eventId());
            } catch (SignatureVerificationException e) {
                return false;
            }
        });
    }

    public static OwnHandler forStandardWebhooks() {
        return new OwnHandler(call -> {
            try {
                new com.standardwebhooks.Webhook(STANDARD_SECRET)
                        .verify(call.body(), HttpHeaders.of(call.headers(), (name, value) -> true));
                return call.header("webhook-id").equals(call.eventId());
            } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
                return false;
            }
        });
    }

    public static OwnHandler forAdyen() {
        return new OwnHandler(call -> {
            String signed = Signer.sign(Gateway.ADYEN_MANUAL, SECRET, new Webhook("", call.body()), call.at())
                    .body();
            return Json.read(signed, JsonNode.class).equals(Json.read(call.body(), JsonNode.class));
        });
    }

    public void start() {
        server = Machine.io(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 64));
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    /** Connections are refused until it is started again. */
    public void stop() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(exchange.getRequestHeaders());
            Call call = new Call(
                    exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                    Instant.now(),
                    headers,
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            calls.add(call);
            Reply reply = answer(call);
            reply.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(reply.status(), reply.bodyBytes() == 0 ? -1 : reply.bodyBytes());
            exchange.getResponseBody().write(new byte[reply.bodyBytes()]);
        }
    }

    private Reply answer(Call call) {
        if (!isAuthentic.test(call)) {
            forged.add(call);
            return Reply.of(400);
        }
        mostAtOnce.accumulateAndGet(open.incrementAndGet(), Math::max);
        Reply reply = behaviour.apply(call);
        open.decrementAndGet();
        if (reply.status() == 200) {
            accepted.add(call.eventId());
        }
        return reply;
    }

    public String url() {
        return "http://127.0.0.1:" + port + "/hook";
    }

    public void behave(Function<Call, Reply> behaviour) {
        this.behaviour = behaviour;
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public List<Call> calls(String eventId) {
        return calls.stream().filter(call -> call.eventId().equals(eventId)).toList();
    }

    /** The IDs of the events that it answered with 200, in order. */
    public List<String> accepted() {
        return List.copyOf(accepted);
    }

    public List<Call> forged() {
        return List.copyOf(forged);
    }

    public int mostAtOnce() {
        return mostAtOnce.get();
    }

    @Override
    public void close() {
        stop();
        threads.shutdownNow();
    }
}
