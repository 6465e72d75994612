package dev.semel.sandbox;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Authenticates requests to Adyen and finds their endpoints. */
final class AdyenSimulator {
    static final String PATH = "/v72/";
    static final String PAYMENTS = "POST /v72/payments";

    private final World world;
    private final Map<Gateway, String> apiKeys;
    private final Routes<Function<AdyenCall, Work>> routes;
    private int accepted;

    AdyenSimulator(World world, Map<Gateway, String> apiKeys) {
        this.world = world;
        this.apiKeys = apiKeys;
        AdyenPayments payments = new AdyenPayments();
        this.routes = new Routes<Function<AdyenCall, Work>>()
                .add(PAYMENTS, payments::create)
                .add("POST /v72/sessions", world.sessions::create)
                .add("POST /v72/payments/details", AdyenSteps::details)
                .add("POST /v72/cancels", payments::cancelByReference)
                .add("POST /v72/payments/{id}/captures", AdyenModifications::capture)
                .add("POST /v72/payments/{id}/cancels", AdyenModifications::cancel)
                .add("POST /v72/payments/{id}/refunds", AdyenModifications::refund)
                .add("POST /v72/payments/{id}/reversals", AdyenModifications::reverse);
    }

    ReceivedCall open(SandboxRequest request) {
        Gateway gateway = Stream.of(Gateway.ADYEN_MANUAL, Gateway.ADYEN_AUTOMATIC)
                .filter(each -> request.header("x-api-key").equals(apiKeys.get(each)))
                .findFirst()
                .orElseThrow(() ->
                        new Rejection(AdyenCall.error(401, "000", "security", "The API key is missing or wrong.")));
        Routes.Match<Function<AdyenCall, Work>> route = routes.match(request)
                .orElseThrow(() -> new Rejection(AdyenCall.error(
                        404,
                        "000",
                        "validation",
                        "The sandbox has no endpoint " + request.method() + " " + request.path())));
        if (request.idempotencyKey().length() > 64) {
            throw AdyenCall.invalid("702", "The idempotency key is longer than 64 characters.");
        }
        // Adyen reports a key in flight with either status, so a client has to meet both.
        int inFlightStatus = accepted++ % 2 == 0 ? 409 : 422;
        return new AdyenCall(world, gateway, request, route, inFlightStatus);
    }
}
