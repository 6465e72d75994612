package dev.semel.sandbox;

import dev.semel.sandbox.StripePayment.Status;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The endpoints that change a PaymentIntent. */
final class StripeIntents {
    private static final Duration USUAL_SEARCH_LAG = Duration.ofSeconds(1);
    private static final Duration FAULTY_SEARCH_LAG = Duration.ofHours(1);
    private static final Set<String> CONFIRM_PARAMETERS = Set.of(
            "payment_method",
            "off_session",
            "error_on_requires_action",
            "return_url",
            "allowed_payment_method_types",
            "payment_method_types",
            "payment_method_options",
            "receipt_email",
            "setup_future_usage",
            "shipping",
            "use_stripe_sdk");
    private static final Set<String> CREATE_PARAMETERS = Stream.concat(
                    CONFIRM_PARAMETERS.stream(),
                    Stream.of(
                            "amount",
                            "currency",
                            "confirm",
                            "capture_method",
                            "metadata",
                            "customer",
                            "description",
                            "automatic_payment_methods",
                            "confirmation_method",
                            "amount_details",
                            "application_fee_amount",
                            "on_behalf_of",
                            "transfer_data",
                            "transfer_group",
                            "statement_descriptor",
                            "statement_descriptor_suffix"))
            .collect(Collectors.toUnmodifiableSet());

    private StripeIntents() {}

    static Work create(StripeCall call) {
        StripeForm form = call.form;
        form.allowOnly(CREATE_PARAMETERS);
        String currency = form.required("currency").toUpperCase(Locale.ROOT);
        if (!GatewayUnits.knows(currency)) {
            throw StripeErrors.badParameter("currency", null, "The currency is not an ISO 4217 code.");
        }
        long amount = form.amount("amount", currency).orElseThrow(() -> StripeForm.missing("amount"));
        String captureMethod = form.oneOf("capture_method", "automatic", "automatic_async", "manual")
                .orElse("automatic_async");
        SimulatedPayment.Terms terms = new SimulatedPayment.Terms(
                call.account.id,
                amount,
                currency,
                captureMethod.equals("manual"),
                new Labels("", form.metadata(), call.request.idempotencyKey()));
        Optional<String> token = knownPaymentMethod(form);
        boolean confirm = form.flag("confirm", false);
        boolean shopperAbsent = shopperAbsent(form);
        if (confirm && token.isEmpty()) {
            throw StripeForm.missing("payment_method");
        }
        if (!confirm && shopperAbsent) {
            throw StripeErrors.badParameter(
                    "confirm", null, "off_session and error_on_requires_action need confirm=true.");
        }
        return turn -> {
            StripePayment payment = call.stripe(turn).create(terms.takenBy(Gateway.STRIPE, turn), intent -> {
                intent.asynchronousCapture = captureMethod.equals("automatic_async");
                intent.paymentMethod = token.orElse(null);
                intent.customer = form.text("customer").orElse(null);
                intent.description = form.text("description").orElse(null);
            });
            payment.shopperUrl = Shopper.url(call.world, payment);
            payment.searchableAt = call.world
                    .clock
                    .instant()
                    .plus(turn.suffers(Fault.SEARCH_LAG) ? FAULTY_SEARCH_LAG : USUAL_SEARCH_LAG);
            call.account.intents.add(payment.id, payment);
            call.world.books.add(payment);
            return confirm
                    ? attempt(call, payment, token.orElseThrow(), shopperAbsent, turn)
                    : SandboxResponse.of(200, call.render(payment));
        };
    }

    static Work confirm(StripeCall call) {
        call.form.allowOnly(CONFIRM_PARAMETERS);
        StripePayment payment = call.account.intents.get(call.pathId(), "id");
        Optional<String> given = knownPaymentMethod(call.form);
        boolean shopperAbsent = shopperAbsent(call.form);
        return turn -> {
            String token = given.orElse(payment.paymentMethod);
            if (token == null || !payment.isConfirmable()) {
                throw StripeErrors.unexpectedState(payment, "confirm");
            }
            return attempt(call, payment, token, shopperAbsent, turn);
        };
    }

    static Work capture(StripeCall call) {
        call.form.allowOnly(Set.of(
                "amount_to_capture",
                "final_capture",
                "amount_details",
                "application_fee_amount",
                "transfer_data",
                "metadata",
                "statement_descriptor",
                "statement_descriptor_suffix"));
        StripePayment payment = call.account.intents.get(call.pathId(), "id");
        Optional<Long> asked = call.form.amount("amount_to_capture", payment.terms.currency());
        boolean last = call.form.flag("final_capture", true);
        Map<String, String> metadata = call.form.metadata();
        return turn -> {
            if (payment.status != Status.REQUIRES_CAPTURE) {
                throw StripeErrors.unexpectedState(payment, "capture");
            }
            long amount = asked.orElse(payment.capturable());
            if (amount > payment.capturable()) {
                throw StripeErrors.badParameter(
                        "amount_to_capture",
                        "amount_too_large",
                        "Only %d can be captured.".formatted(payment.capturable()));
            }
            payment.metadata.putAll(metadata);
            call.stripe(turn).capture(payment, amount, last);
            disputeIfDue(call.world, call.account, payment);
            return SandboxResponse.of(200, call.render(payment));
        };
    }

    static Work cancel(StripeCall call) {
        call.form.allowOnly(Set.of("cancellation_reason"));
        StripePayment payment = call.account.intents.get(call.pathId(), "id");
        Optional<String> reason =
                call.form.oneOf("cancellation_reason", "abandoned", "duplicate", "fraudulent", "requested_by_customer");
        return turn -> {
            boolean onlyHeld = payment.status == Status.REQUIRES_CAPTURE && payment.captured() == 0;
            if (!onlyHeld && !payment.isConfirmable()) {
                throw StripeErrors.unexpectedState(payment, "cancel");
            }
            call.stripe(turn).cancel(payment, reason.orElse(null));
            return SandboxResponse.of(200, call.render(payment));
        };
    }

    private static SandboxResponse attempt(
            StripeCall call, StripePayment payment, String token, boolean shopperAbsent, Turn turn) {
        payment.returnUrl = call.form.text("return_url").orElse(null);
        putToBank(call.world, call.stripe(turn), payment, token, shopperAbsent, turn);
        return payment.declineCode == null
                ? SandboxResponse.of(200, call.render(payment))
                : StripeErrors.reply(
                        402, StripeJson.cardError(payment).set("payment_intent", StripeJson.intent(payment)));
    }

    static void putToBank(
            World world,
            StripeLifecycle stripe,
            StripePayment payment,
            String token,
            boolean shopperAbsent,
            Turn turn) {
        StripeAccount account = world.stripeAccount(payment.terms.account());
        payment.paymentMethod = token;
        payment.card = TestCard.of(token).orElseThrow().in(turn);
        switch (payment.card.behaviour()) {
            case APPROVED, DISPUTED -> stripe.approve(payment);
            case DECLINED -> stripe.decline(payment, "generic_decline");
            case INSUFFICIENT_FUNDS -> stripe.decline(payment, "insufficient_funds");
            case DECLINED_THEN_APPROVED -> {
                stripe.decline(payment, "generic_decline");
                world.later(later -> {
                    if (payment.status == Status.REQUIRES_PAYMENT_METHOD) {
                        account.byItself(later).approve(payment);
                    }
                });
            }
            case NEEDS_SHOPPER, NEEDS_DETAILS, NEEDS_NATIVE_STEPS, SHOPPER_FAILS, SHOPPER_TIMES_OUT -> {
                if (shopperAbsent) {
                    stripe.decline(payment, "authentication_required");
                } else {
                    stripe.requireAction(payment);
                    Shopper.actAsTheCardSays(world, payment);
                }
            }
            case APPROVED_LATER -> {
                stripe.startProcessing(payment);
                world.later(later -> account.byItself(later).approve(payment));
            }
        }
        disputeIfDue(world, account, payment);
    }

    private static void disputeIfDue(World world, StripeAccount account, StripePayment payment) {
        if (payment.card.behaviour() != TestCard.Behaviour.DISPUTED || payment.status != Status.SUCCEEDED) {
            return;
        }
        world.later(turn -> {
            if (payment.refundable() > 0) {
                StripeDispute dispute = account.byItself(turn).openDispute(payment, payment.refundable());
                account.disputes.add(dispute.id, new StripeAccount.Part<>(payment, dispute));
            }
        });
    }

    private static Optional<String> knownPaymentMethod(StripeForm form) {
        Optional<String> token = form.text("payment_method");
        if (token.isPresent() && TestCard.of(token.get()).isEmpty()) {
            throw StripeErrors.badParameter(
                    "payment_method", "resource_missing", "No such test payment method. Try pm_card_visa.");
        }
        return token;
    }

    private static boolean shopperAbsent(StripeForm form) {
        boolean offSession = !form.oneOf("off_session", "true", "false", "one_off", "recurring")
                .orElse("false")
                .equals("false");
        return form.flag("error_on_requires_action", false) || offSession;
    }
}
