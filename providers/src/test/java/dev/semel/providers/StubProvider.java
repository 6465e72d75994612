package dev.semel.providers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Reply;
import dev.semel.providers.adapter.Adapter;
import dev.semel.providers.api.ProviderApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** A provider's API on loopback that answers as the test says. */
final class StubProvider implements AutoCloseable {
    private final HttpServer server;
    private volatile HttpHandler handler = exchange -> exchange.close();

    StubProvider() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                handler.handle(exchange);
            }
        });
        server.start();
    }

    static HttpHandler answer(int status, Map<String, String> headers, byte[] body) {
        return exchange -> {
            headers.forEach(exchange.getResponseHeaders()::set);
            // On a connection that is kept, each small reply would wait for a delayed acknowledgement.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        };
    }

    static HttpHandler answer(int status, String body) {
        return answer(status, Map.of(), body.getBytes(UTF_8));
    }

    void will(HttpHandler next) {
        handler = next;
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    Adapter adapter(String provider, String timeout) {
        String own = provider.equals("adyen") ? Endpoint.ADYEN_KEY + ", capture: automatic" : Endpoint.STRIPE_SECRET;
        return Endpoint.of(
                        "provider: %s, mode: test, secrets: %s, api: {key: sk_test_1, timeout: %s, url: 'http://127.0.0.1:%d'}"
                                .formatted(
                                        provider,
                                        own,
                                        timeout,
                                        server.getAddress().getPort()))
                .source()
                .adapter();
    }

    static Reply send(ProviderApi api, OperationKind kind) {
        Instruction instruction = new Instruction(
                kind.id("test"),
                kind,
                500,
                "EUR",
                null,
                kind.makesPayment() ? null : "pi_1",
                kind.makesPayment() ? new Instruction.Charge("order", "pm_1", null, null, false) : null,
                kind == OperationKind.DETAILS ? OperationKind.PAYMENT.id("test") : null,
                null,
                kind == OperationKind.DETAILS ? new Instruction.StepResult("{\"redirectResult\": \"x\"}", null) : null);
        return api.send(instruction, api.prepare(instruction), Endpoint.NOW);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
