package dev.semel.sandbox;

/** The shopper's side of 3-D Secure. */
final class Shopper {
    static final String PATH = "/shopper/";

    private final World world;

    Shopper(World world) {
        this.world = world;
    }

    static String url(World world, SimulatedPayment payment) {
        return world.url + PATH + payment.id;
    }

    /** Following the redirect passes the step, or fails it with the query "fail". */
    SandboxResponse visit(SandboxRequest request) {
        boolean passes = !request.query().equals("fail");
        try {
            complete(request.path().substring(PATH.length()), passes);
            return SandboxResponse.message(200, passes ? "Authentication passed." : "Authentication failed.");
        } catch (IllegalArgumentException e) {
            return SandboxResponse.message(404, "No such payment is waiting for its shopper.");
        }
    }

    void complete(String providerId, boolean passes) {
        world.now(turn -> {
            SimulatedPayment payment = world.books.find(providerId).orElse(null);
            if (payment instanceof StripePayment intent && intent.status == StripePayment.Status.REQUIRES_ACTION) {
                StripeLifecycle stripe =
                        world.stripeAccount(intent.terms.account()).byItself(turn);
                if (passes) {
                    stripe.approve(intent);
                } else {
                    stripe.decline(intent, "authentication_required");
                }
            } else if (payment instanceof AdyenPayment waiting
                    && waiting.status == AdyenPayment.Status.AWAITING_SHOPPER) {
                AdyenLifecycle adyen = world.adyen(waiting.gateway, turn);
                if (passes) {
                    adyen.authorise(waiting);
                } else {
                    adyen.refuse(waiting, "3D Not Authenticated");
                }
            } else {
                throw new IllegalArgumentException(
                        "Payment %s is unknown or is not waiting for its shopper".formatted(providerId));
            }
        });
    }
}
