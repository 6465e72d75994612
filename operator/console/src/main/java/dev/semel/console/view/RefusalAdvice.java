package dev.semel.console.view;

import dev.semel.providers.Refusal;
import java.util.stream.Stream;

/** What a refused delivery usually means, and what to do about it. */
public final class RefusalAdvice {
    private RefusalAdvice() {}

    /** Empty for a reason that only a later version of ingest knows. */
    public static String of(String reason) {
        return Stream.of(Refusal.values())
                .filter(known -> known.toString().equals(reason))
                .findFirst()
                .map(RefusalAdvice::of)
                .orElse("");
    }

    private static String of(Refusal refusal) {
        return switch (refusal) {
            case MISSING_SIGNATURE ->
                "Check that your proxy passes the provider's headers on. A stranger's request looks the same.";
            case MALFORMED_SIGNATURE -> "Something changed the header on its way, or the sender is not this provider.";
            case OTHER_PROVIDER -> "Another provider was given this source's address. Correct the address there.";
            case NO_SECRET_MATCHES ->
                "Compare the source's secret with this endpoint's at the provider, in the same mode. If they agree, a proxy is changing the body.";
            case EXPIRED_SECRET ->
                "The provider still signs with an old secret. Move its expiry, or finish the rotation at the provider.";
            case TIMESTAMP_OUT_OF_TOLERANCE ->
                "The signature is right. Check this machine's clock, and whether something holds requests back or repeats old ones.";
            case BAD_CREDENTIALS ->
                "Compare the source's basic-auth with the user and password that the provider was given.";
            case MALFORMED_BODY, AMBIGUOUS_SIGNED_TEXT ->
                "The signed fields could not be read. Check that the provider sends JSON, and that references hold no colon.";
            case UNTRUSTED_CERTIFICATE ->
                "The certificate is not the provider's for this mode. Check whether the source should be test or live.";
            case CERTIFICATE_UNAVAILABLE ->
                "Check that ingest can reach the provider. The provider will send the event again.";
            case TOO_MANY_UNSIGNED ->
                "More unsigned webhooks came than classic-per-minute allows. Raise it if they are the provider's own.";
        };
    }
}
