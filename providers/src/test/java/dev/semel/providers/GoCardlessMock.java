package dev.semel.providers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.semel.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** GoCardless's API on loopback. Every payment is of 50.00 GBP, and every refund of 15.00. */
final class GoCardlessMock implements AutoCloseable {
    static final String KEY = "sandbox_token";

    final List<JsonNode> history = new CopyOnWriteArrayList<>();
    final List<String> calls = new CopyOnWriteArrayList<>();
    volatile String status = "paid_out";
    volatile String refundedPayment = "PM1";
    /** In place of every answer, unless it is 0. */
    volatile int failure;

    private final HttpServer server;

    GoCardlessMock() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
    }

    String settings() {
        return "api: {key: %s, url: 'http://127.0.0.1:%d', look-ups-per-second: 10000}"
                .formatted(KEY, server.getAddress().getPort());
    }

    private void answer(HttpExchange exchange) throws IOException {
        calls.add(exchange.getRequestURI().toString());
        String[] path = exchange.getRequestURI().getPath().split("/", 3);
        ObjectNode body = Json.object();
        if (path[1].equals("events")) {
            body.putArray("events").addAll(history);
        } else {
            boolean refund = path[1].equals("refunds");
            ObjectNode resource = body.putObject(path[1])
                    .put("id", path[2])
                    .put("amount", refund ? 1500 : 5000)
                    .put("currency", "GBP")
                    .put("status", status);
            resource.putObject("metadata").put("order_id", "A-17");
            resource.putObject("links").put(refund ? "payment" : "subscription", refund ? refundedPayment : "SB1");
        }
        boolean allowed = ("Bearer " + KEY).equals(exchange.getRequestHeaders().getFirst("Authorization"))
                && "2015-07-06".equals(exchange.getRequestHeaders().getFirst("GoCardless-Version"));
        byte[] bytes = failure == 0 ? Json.bytes(body) : "<html>".getBytes(UTF_8);
        // With keep-alive, each answer would wait for a delayed acknowledgement.
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(failure != 0 ? failure : allowed ? 200 : 401, bytes.length);
        try (exchange) {
            exchange.getResponseBody().write(bytes);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
