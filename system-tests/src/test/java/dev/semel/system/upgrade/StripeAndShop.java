package dev.semel.system.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.semel.sandbox.Sandbox;
import dev.semel.testing.Http;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** What stays as it is through the upgrade: a simulated Stripe that sends no webhooks, and the shop's handler. */
final class StripeAndShop implements AutoCloseable {
    private final Sandbox stripe = Sandbox.builder().start();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> restored = new CompletableFuture<>();
    private volatile boolean repliesAreLost;
    private volatile String refusedEvent = "";

    StripeAndShop() throws IOException {
        server.createContext("/v1", this::relayToStripe);
        server.createContext("/handler", exchange -> {
            try (exchange) {
                String event = exchange.getRequestHeaders().getFirst("Idempotency-Key");
                boolean accepts = !event.equals(refusedEvent);
                if (accepts) {
                    handled.add(event);
                }
                exchange.sendResponseHeaders(accepts ? 204 : 500, -1);
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    Sandbox stripe() {
        return stripe;
    }

    /** The IDs of the events that the handler accepted, in order and with any repeats. */
    List<String> handled() {
        return List.copyOf(handled);
    }

    void refuseEvent(String id) {
        refusedEvent = id;
    }

    void acceptEveryEvent() {
        refusedEvent = "";
    }

    /** Stripe still runs each call, and Semel gets a gateway's error for it. A listing of events hangs. */
    void loseReplies() {
        repliesAreLost = true;
    }

    void restoreReplies() {
        repliesAreLost = false;
        restored.complete(null);
    }

    private void relayToStripe(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (repliesAreLost && exchange.getRequestURI().getPath().equals("/v1/events")) {
                restored.join();
            }
            Map<String, String> headers = new HashMap<>();
            exchange.getRequestHeaders().forEach((name, values) -> {
                if (name.matches("(?i)authorization|content-type|idempotency-key|stripe-.*")) {
                    headers.put(name, values.get(0));
                }
            });
            int port = stripe.url().getPort();
            String path = exchange.getRequestURI().toString();
            String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            Http.Answer reply = exchange.getRequestMethod().equals("GET")
                    ? Http.get(port, path, headers)
                    : Http.post(port, path, headers, form);
            if (repliesAreLost) {
                exchange.sendResponseHeaders(504, -1);
                return;
            }
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.getResponseHeaders().putAll(reply.headers());
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        restoreReplies();
        server.stop(0);
        threads.shutdownNow();
        stripe.close();
    }
}
