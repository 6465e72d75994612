package dev.semel.server;

import dev.semel.common.Tokens;

/** The file that {@code semel up} writes when it is given none. */
public final class StarterConfiguration {
    private StarterConfiguration() {}

    public static String text() {
        return """
                # Written by semel up, with fresh secrets. docs/configuration.md describes every setting.
                listen:
                  webhooks: 127.0.0.1:8080
                  api: 127.0.0.1:8081
                embedded:
                  kafka-port: 9092
                  database-port: 5433
                operators:
                  admin: "op_%s"
                merchants:
                  shop:
                    api-keys: ["key_%s"]
                sources:
                  shop-stripe:
                    merchant: shop
                    provider: stripe
                    mode: test
                    # Put your endpoint's signing secret here to take events from Stripe.
                    secrets: ["whsec_%s"]
                  shop-adyen:
                    merchant: shop
                    provider: adyen
                    mode: test
                    capture: automatic
                    # Put your webhook's HMAC key here to take events from Adyen.
                    secrets: ["%s"]
                """.formatted(Tokens.random(24), Tokens.random(24), Tokens.random(24), Tokens.random(32));
    }
}
