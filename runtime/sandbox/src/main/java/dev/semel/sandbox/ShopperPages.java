package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** What a browser meets: the card form that stands in for the providers' components, and the bank's 3-D Secure page. */
record ShopperPages(World world) {

    private static final String SCRIPT = SandboxJson.resourceText("checkout.js");
    private static final String BANK_PAGE = SandboxJson.resourceText("bank.html");

    SandboxResponse serve(SandboxRequest request) {
        String name = request.path().substring(Shopper.PATH.length());
        if (name.equals("checkout.js")) {
            return SandboxResponse.file("text/javascript", SCRIPT);
        }
        if (name.equals("pay") && request.isWrite()) {
            return world.answer(turn -> pay(new StripeForm(request.body()), turn));
        }
        return world.answer(turn -> step(request, world.books.find(name).orElseThrow(ShopperPages::notWaiting), turn));
    }

    private SandboxResponse pay(StripeForm form, Turn turn) {
        String token = form.required("payment_method");
        TestCard card = TestCard.of(token)
                .orElseThrow(() ->
                        new Rejection(SandboxResponse.message(400, "No such test payment method. Try pm_card_visa.")));
        SimulatedPayment payment = form.text("client_secret")
                .<SimulatedPayment>flatMap(secret -> confirm(secret, token, form, turn))
                .or(() -> form.text("sessionData").flatMap(data -> world.sessions.pay(data, card, turn)))
                .orElseThrow(() -> new Rejection(
                        SandboxResponse.message(404, "No checkout has that client_secret or sessionData.")));
        boolean hasStep = (payment instanceof StripePayment intent
                        && intent.status == StripePayment.Status.REQUIRES_ACTION)
                || (payment instanceof AdyenPayment attempt && attempt.status == AdyenPayment.Status.AWAITING_SHOPPER);
        return hasStep ? redirect(Shopper.url(world, payment)) : backToShop(payment, false);
    }

    /** An intent that is paid or cancelled stays as it is. */
    private Optional<StripePayment> confirm(String secret, String token, StripeForm form, Turn turn) {
        if (!(world.books.find(secret.replaceFirst("_secret_.*", "")).orElse(null) instanceof StripePayment intent)
                || !intent.clientSecret().equals(secret)) {
            return Optional.empty();
        }
        intent.returnUrl = form.text("return_url").orElse(intent.returnUrl);
        if (intent.isConfirmable()) {
            StripeIntents.putToBank(
                    world, world.stripeAccount(intent.terms.account()).byItself(turn), intent, token, false, turn);
        }
        return Optional.of(intent);
    }

    /** A browser is asked first. For any other client, a GET passes the step, or fails it with the query "fail". */
    private SandboxResponse step(SandboxRequest request, SimulatedPayment payment, Turn turn) {
        boolean passes = !request.query().equals("fail");
        if (passes && !request.isWrite() && request.header("accept").contains("text/html")) {
            return SandboxResponse.file("text/html", BANK_PAGE);
        }
        boolean wasWaiting = Shopper.end(world, payment, passes ? Shopper.Ending.PASSED : Shopper.Ending.FAILED, turn);
        if (request.isWrite()) {
            return backToShop(payment, true);
        }
        if (!wasWaiting) {
            throw notWaiting();
        }
        ObjectNode answer =
                SandboxJson.object().put("message", passes ? "Authentication passed." : "Authentication failed.");
        return SandboxResponse.of(
                200,
                payment instanceof AdyenPayment attempt
                        ? answer.put("redirectResult", AdyenSteps.resultFor(attempt))
                        : answer);
    }

    private static SandboxResponse backToShop(SimulatedPayment payment, boolean afterStep) {
        String query;
        if (payment instanceof AdyenPayment attempt) {
            query = afterStep
                    ? "redirectResult=" + AdyenSteps.resultFor(attempt)
                    : "resultCode=" + AdyenSteps.resultCode(attempt);
        } else {
            query = "payment_intent=" + payment.id + "&redirect_status="
                    + switch (((StripePayment) payment).status) {
                        case SUCCEEDED, REQUIRES_CAPTURE -> "succeeded";
                        case PROCESSING -> "processing";
                        case REQUIRES_PAYMENT_METHOD, REQUIRES_CONFIRMATION, REQUIRES_ACTION, CANCELED -> "failed";
                    };
        }
        String url = payment.returnUrl;
        return url == null
                ? SandboxResponse.message(200, query)
                : redirect(url + (url.contains("?") ? "&" : "?") + query);
    }

    private static SandboxResponse redirect(String url) {
        return SandboxResponse.message(303, "Go on to the address in Location.").with("Location", url);
    }

    private static Rejection notWaiting() {
        return new Rejection(SandboxResponse.message(404, "No such payment is waiting for its shopper."));
    }
}
