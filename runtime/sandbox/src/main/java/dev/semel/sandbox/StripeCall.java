package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** One call to Stripe, with Stripe's rules for idempotency keys. */
final class StripeCall implements ReceivedCall {
    static final String CREATE = "POST /v1/payment_intents";
    static final String CONFIRM = "POST /v1/payment_intents/{id}/confirm";
    private static final String SHOULD_RETRY = "Stripe-Should-Retry";

    final World world;
    final StripeAccount account;
    final StripeForm form;
    final SandboxRequest request;
    private final Routes.Match<Function<StripeCall, Work>> route;
    private final String requestId;

    StripeCall(
            World world,
            StripeAccount account,
            SandboxRequest request,
            Routes.Match<Function<StripeCall, Work>> route) {
        this.world = world;
        this.account = account;
        this.request = request;
        this.route = route;
        this.form = new StripeForm(request.query() + "&" + request.body());
        this.requestId = world.ids.stripe("req");
    }

    String pathId() {
        return route.id();
    }

    StripeLifecycle stripe(Turn turn) {
        return account.onRequest(turn, requestId, request.idempotencyKey());
    }

    /** The intent as JSON, with its latest charge in full if the caller asked for that. */
    ObjectNode render(StripePayment payment) {
        ObjectNode intent = StripeJson.intent(payment);
        if (!payment.charges.isEmpty()
                && form.list("expand").stream().anyMatch(path -> path.matches("(data\\.)?latest_charge(\\..+)?"))) {
            intent.set("latest_charge", StripeJson.charge(payment, payment.latestCharge()));
        }
        return intent;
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
        Optional<String> token = form.text("payment_method");
        if (route().equals(CONFIRM)) {
            return token.or(() -> account.intents.find(pathId()).map(payment -> payment.paymentMethod))
                    .flatMap(TestCard::of);
        }
        return route().equals(CREATE) && form.text("confirm").equals(Optional.of("true"))
                ? token.flatMap(TestCard::of)
                : Optional.empty();
    }

    @Override
    public String keyScope() {
        return Gateway.STRIPE + account.id;
    }

    @Override
    public Duration keyRetention() {
        return Duration.ofHours(24);
    }

    @Override
    public String fingerprint() {
        return request.path() + form.canonical();
    }

    @Override
    public SandboxResponse repeated(SandboxResponse stored, boolean sameFingerprint) {
        return sameFingerprint
                ? stored.with("Idempotent-Replayed", "true")
                : StripeErrors.reply(
                        400,
                        StripeErrors.error(
                                "idempotency_error",
                                null,
                                "This key was first used with another endpoint or other parameters."));
    }

    @Override
    public boolean storesServerErrors() {
        return true;
    }

    @Override
    public SandboxResponse serverError() {
        return StripeErrors.reply(500, StripeErrors.error("api_error", null, "An internal error occurred."))
                .with(SHOULD_RETRY, "false");
    }

    @Override
    public SandboxResponse keyInFlight() {
        return StripeErrors.reply(
                        409,
                        StripeErrors.error(
                                StripeErrors.INVALID_REQUEST,
                                "idempotency_key_in_use",
                                "Another request with this key is still running."))
                .with(SHOULD_RETRY, "true");
    }

    @Override
    public SandboxResponse rateLimited() {
        return StripeErrors.rejection(429, "rate_limit", "Too many requests.")
                .reply
                .with("Stripe-Rate-Limited-Reason", "global-rate");
    }

    @Override
    public SandboxResponse methodNotConfigured() {
        return StripeErrors.rejection(400, "payment_method_unactivated", "This payment method is not activated.").reply;
    }

    @Override
    public SandboxResponse refusedResend() {
        return StripeErrors.rejection(400, "resource_missing", "An object that the request names no longer exists.")
                .reply;
    }

    @Override
    public SandboxResponse finish(SandboxResponse reply) {
        return reply.with("Request-Id", requestId).with("Stripe-Version", StripePayment.CURRENT_VERSION);
    }
}
