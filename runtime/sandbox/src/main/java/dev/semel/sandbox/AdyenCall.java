package dev.semel.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** One call to Adyen, with Adyen's rules for idempotency keys. Each gateway is a company account of its own. */
final class AdyenCall implements ReceivedCall {
    private static final String TRANSIENT = "transient-error";
    private static final long LARGEST_AMOUNT = 999_999_999_999L;

    final World world;
    final Gateway gateway;
    final ObjectNode body;
    private final SandboxRequest request;
    private final Routes.Match<Function<AdyenCall, Work>> route;
    private final int inFlightStatus;

    record Amount(String currency, long value) {
        ObjectNode json() {
            return SandboxJson.object().put("currency", currency).put("value", value);
        }
    }

    AdyenCall(
            World world,
            Gateway gateway,
            SandboxRequest request,
            Routes.Match<Function<AdyenCall, Work>> route,
            int inFlightStatus) {
        this.world = world;
        this.gateway = gateway;
        this.request = request;
        this.route = route;
        this.inFlightStatus = inFlightStatus;
        try {
            this.body = SandboxJson.parse(request.body());
        } catch (IllegalArgumentException e) {
            throw new Rejection(error(400, "702", "validation", "The body is not a JSON object."));
        }
    }

    static SandboxResponse error(int status, String code, String type, String message) {
        return SandboxResponse.of(
                status,
                SandboxJson.object()
                        .put("status", status)
                        .put("errorCode", code)
                        .put("message", message)
                        .put("errorType", type));
    }

    static Rejection invalid(String code, String message) {
        return new Rejection(error(422, code, "validation", message));
    }

    AdyenLifecycle adyen(Turn turn) {
        return world.adyen(gateway, turn);
    }

    String required(String field, String errorCode) {
        if (!body.path(field).isTextual() || body.path(field).asText().isEmpty()) {
            throw invalid(errorCode, "The field " + field + " is required.");
        }
        return body.path(field).asText();
    }

    String merchantAccount() {
        String account = body.path("merchantAccount").asText("");
        if (!account.matches("[\\w.-]+")) {
            throw new Rejection(error(403, "901", "security", "The merchantAccount is missing or invalid."));
        }
        return account;
    }

    Amount amount() {
        JsonNode value = body.at("/amount/value");
        String currency = body.at("/amount/currency").asText();
        if (value.isMissingNode()) {
            throw invalid("100", "The field amount is required.");
        }
        if (!GatewayUnits.knows(currency)) {
            throw invalid("138", "The currency is not an ISO 4217 code.");
        }
        long step = GatewayUnits.of(gateway, currency).step();
        if (!value.isIntegralNumber()
                || !value.canConvertToLong()
                || value.asLong() < 1
                || value.asLong() > LARGEST_AMOUNT
                || value.asLong() % step != 0) {
            throw invalid(
                    "137", "The amount must be a positive multiple of %d, up to %d.".formatted(step, LARGEST_AMOUNT));
        }
        return new Amount(currency, value.asLong());
    }

    Labels labels() {
        String reference = body.path("reference").asText("");
        if (reference.length() > 80) {
            throw invalid("702", "The reference is longer than 80 characters.");
        }
        Map<String, String> metadata = new TreeMap<>();
        body.path("metadata")
                .properties()
                .forEach(entry -> metadata.put(entry.getKey(), entry.getValue().asText()));
        return new Labels(reference, metadata, request.idempotencyKey());
    }

    /** Of a new payment or a session. */
    SimulatedPayment.Terms terms() {
        String account = merchantAccount();
        Amount amount = amount();
        boolean manual = gateway == Gateway.ADYEN_MANUAL
                || body.at("/additionalData/manualCapture").asBoolean();
        return new SimulatedPayment.Terms(account, amount.value(), amount.currency(), manual, labels());
    }

    /** The payment in the path, which must belong to the calling merchant account. */
    AdyenPayment payment() {
        String account = merchantAccount();
        if (world.books.find(route.id()).orElse(null) instanceof AdyenPayment payment
                && payment.gateway == gateway
                && payment.terms.account().equals(account)) {
            return payment;
        }
        throw invalid("167", "This merchant account has no payment with that pspReference.");
    }

    @Override
    public String route() {
        return route.name();
    }

    @Override
    public Work validate() {
        return route.handler().apply(this);
    }

    @Override
    public Optional<TestCard> card() {
        if (!route().equals(AdyenSimulator.PAYMENTS)) {
            return Optional.empty();
        }
        if (body.at("/paymentMethod/encryptedCardNumber").asText().equals("test_4111111111111111")) {
            return Optional.of(TestCard.GOOD);
        }
        return TestCard.of(body.at("/paymentMethod/storedPaymentMethodId").asText());
    }

    @Override
    public String keyScope() {
        return gateway.name();
    }

    @Override
    public Duration keyRetention() {
        return Duration.ofDays(7);
    }

    /** Adyen does not compare requests: the first answer comes back, whatever is asked. */
    @Override
    public String fingerprint() {
        return "";
    }

    @Override
    public SandboxResponse repeated(SandboxResponse stored, boolean sameFingerprint) {
        return stored;
    }

    @Override
    public boolean storesServerErrors() {
        return false;
    }

    @Override
    public SandboxResponse serverError() {
        return error(500, "903", "internal", "An internal error occurred.").with(TRANSIENT, "true");
    }

    @Override
    public SandboxResponse keyInFlight() {
        return error(inFlightStatus, "704", "validation", "Another request with this key is still running.")
                .with(TRANSIENT, "true");
    }

    @Override
    public SandboxResponse rateLimited() {
        return error(429, "705", "security", "Too many requests.");
    }

    @Override
    public SandboxResponse methodNotConfigured() {
        return error(500, "905", "configuration", "This payment method is not set up for the merchant account.");
    }

    @Override
    public SandboxResponse refusedResend() {
        return error(422, "800", "validation", "The stored payment method no longer exists.");
    }

    @Override
    public SandboxResponse finish(SandboxResponse reply) {
        return request.idempotencyKey().isEmpty() ? reply : reply.with("Idempotency-Key", request.idempotencyKey());
    }
}
