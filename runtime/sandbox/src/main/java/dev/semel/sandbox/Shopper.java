package dev.semel.sandbox;

/** The shopper's side of 3-D Secure. */
record Shopper(World world) {
    static final String PATH = "/shopper/";

    enum Ending {
        PASSED,
        FAILED,
        EXPIRED
    }

    static String url(World world, SimulatedPayment payment) {
        return world.url + PATH + payment.id;
    }

    void complete(String providerId, boolean passes) {
        world.now(turn -> {
            SimulatedPayment payment = world.books.find(providerId).orElse(null);
            if (payment == null || !end(world, payment, passes ? Ending.PASSED : Ending.FAILED, turn)) {
                throw new IllegalArgumentException(
                        "Payment %s is unknown or is not waiting for its shopper".formatted(providerId));
            }
        });
    }

    /** For a payment that has just begun to wait. Nothing happens if it has ended another way by then. */
    static void actAsTheCardSays(World world, SimulatedPayment payment) {
        if (payment.card.behaviour() == TestCard.Behaviour.SHOPPER_FAILS) {
            world.later(turn -> end(world, payment, Ending.FAILED, turn));
        } else if (payment.card.behaviour() == TestCard.Behaviour.SHOPPER_TIMES_OUT) {
            world.after(world.delays.muchLater(), turn -> end(world, payment, Ending.EXPIRED, turn));
        }
    }

    /** False if the payment is not waiting for its shopper. */
    static boolean end(World world, SimulatedPayment payment, Ending ending, Turn turn) {
        if (payment instanceof StripePayment intent && intent.status == StripePayment.Status.REQUIRES_ACTION) {
            StripeLifecycle stripe = world.stripeAccount(intent.terms.account()).byItself(turn);
            switch (ending) {
                case PASSED -> stripe.approve(intent);
                case FAILED -> stripe.decline(intent, "authentication_required");
                case EXPIRED -> stripe.cancel(intent, "automatic");
            }
            return true;
        }
        if (payment instanceof AdyenPayment waiting && waiting.status == AdyenPayment.Status.AWAITING_SHOPPER) {
            AdyenLifecycle adyen = world.adyen(waiting.gateway, turn);
            if (waiting.card.behaviour() == TestCard.Behaviour.NEEDS_DETAILS) {
                waiting.shopperPassed = ending == Ending.PASSED;
                return true;
            }
            switch (ending) {
                case PASSED -> adyen.authorise(waiting);
                case FAILED -> adyen.refuse(waiting, "3D Not Authenticated");
                case EXPIRED -> adyen.closeOffer(waiting);
            }
            return true;
        }
        return false;
    }
}
