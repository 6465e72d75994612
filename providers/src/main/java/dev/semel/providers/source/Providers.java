package dev.semel.providers.source;

import dev.semel.providers.Request;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.adyen.AdyenAdapter;
import dev.semel.providers.checkout.CheckoutAdapter;
import dev.semel.providers.generic.GenericAdapter;
import dev.semel.providers.gocardless.GoCardlessAdapter;
import dev.semel.providers.mollie.MollieAdapter;
import dev.semel.providers.paddle.PaddleAdapter;
import dev.semel.providers.paypal.PayPalAdapter;
import dev.semel.providers.paystack.PaystackAdapter;
import dev.semel.providers.razorpay.RazorpayAdapter;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.square.SquareAdapter;
import dev.semel.providers.stripe.StripeAdapter;
import java.util.List;
import java.util.Optional;

/** Every provider that a source can name. */
public final class Providers {
    private static final List<Provider> ALL = List.of(
            AdyenAdapter.PROVIDER,
            CheckoutAdapter.PROVIDER,
            GoCardlessAdapter.PROVIDER,
            GenericAdapter.HMAC,
            MollieAdapter.PROVIDER,
            PaddleAdapter.PROVIDER,
            PayPalAdapter.PROVIDER,
            PaystackAdapter.PROVIDER,
            RazorpayAdapter.PROVIDER,
            SquareAdapter.PROVIDER,
            GenericAdapter.STANDARD_WEBHOOKS,
            StripeAdapter.PROVIDER);

    private Providers() {}

    public static List<Provider> all() {
        return ALL;
    }

    public static List<String> names() {
        return ALL.stream().map(Provider::name).toList();
    }

    /** Takes any letter case, and refuses another name with the rest of a sentence. */
    public static Provider named(String name) {
        return ALL.stream()
                .filter(provider -> provider.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("must be one of the providers: " + String.join(", ", names())));
    }

    /** The provider, other than the one named, whose form of signature a request has. */
    static Optional<String> otherThan(String own, Request request) {
        return ALL.stream()
                .filter(provider -> !provider.name().equals(own)
                        && provider.scheme() != null
                        && !(provider.scheme().apply("").claimOf(request) instanceof Claim.Unverifiable))
                .map(Provider::name)
                .findFirst();
    }
}
