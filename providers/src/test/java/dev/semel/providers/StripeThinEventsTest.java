package dev.semel.providers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.semel.common.Json;
import dev.semel.core.Fact;
import dev.semel.core.Reading;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Thin events, whose object is fetched long after they happened. */
class StripeThinEventsTest {
    @Test
    void captureIsDatedByItsEventAndNotByTheFetch() throws IOException {
        List<Reading> readings = complete(thin("v1.payment_intent.succeeded"), StripeBodies.intent("succeeded", 5000));

        assertThat(((Reading.AboutPayment) readings.get(0)).facts())
                .filteredOn(Fact.CapturedTotal.class::isInstance)
                .extracting(Fact::at)
                .containsExactly(Endpoint.NOW);
    }

    @Test
    void earlierEventDoesNotDateTheCaptureThatFollowedIt() throws IOException {
        List<Reading> readings = complete(thin("v1.payment_intent.created"), StripeBodies.intent("succeeded", 5000));

        assertThat(((Reading.AboutPayment) readings.get(0)).at()).isAfter(Endpoint.NOW);
    }

    @Test
    void transferToASellerIsNoSale() throws IOException {
        assertThat(complete(
                        thin("v1.charge.succeeded").put("context", "acct_seller"),
                        StripeBodies.charge(5000, 0).put("source_transfer", "tr_1")))
                .singleElement()
                .isInstanceOf(Reading.Ignored.class);
    }

    private static ObjectNode thin(String type) {
        return Json.object().put("id", "evt_1").put("type", type).put("created", Endpoint.NOW.toString());
    }

    private static List<Reading> complete(ObjectNode event, ObjectNode object) throws IOException {
        event.putObject("related_object")
                .put("id", object.path("id").asText())
                .put("type", object.path("object").asText());
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = Json.bytes(object);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        api.start();
        try {
            Endpoint stripe = Endpoint.of(
                    "provider: stripe, mode: test, secrets: whsec_x, api: {key: sk_test_x, url: 'http://127.0.0.1:%d'}"
                            .formatted(api.getAddress().getPort()));
            return stripe.readInFull(stripe.identify(event));
        } finally {
            api.stop(0);
        }
    }
}
