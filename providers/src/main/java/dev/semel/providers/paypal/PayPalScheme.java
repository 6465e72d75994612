package dev.semel.providers.paypal;

import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.common.OutageException;
import dev.semel.config.Mode;
import dev.semel.config.Secret;
import dev.semel.core.Ids;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.Key;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.support.Texts;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An RSA signature over {@code transmission ID|time|webhook ID|CRC32 of the body}. A source's secrets are its webhook IDs.
 *
 * @param local if there are any, they replace the certificate that a request names
 * @param asSimulator whether every webhook ID is taken for the simulator's, to explain a refusal
 */
record PayPalScheme(Mode mode, List<X509Certificate> local, PayPalCertificates certificates, boolean asSimulator)
        implements Scheme {
    private static final String SIGNATURE = "PayPal-Transmission-Sig";
    private static final String TRANSMISSION = "PayPal-Transmission-Id";
    private static final String TIME = "PayPal-Transmission-Time";
    private static final String ALGORITHM = "PayPal-Auth-Algo";
    private static final String CERTIFICATE = "PayPal-Cert-Url";

    /** Nobody but PayPal has its private key, so {@code semel send} signs in this way, for test sources only. */
    private static final String TEST_ALGORITHM = "Semel-Test-HmacSHA256";

    private static final String SIMULATOR_ID = "WEBHOOK_ID";

    static PayPalScheme of(Mode mode, List<X509Certificate> local) {
        return new PayPalScheme(
                mode, local, new PayPalCertificates(mode, CertificateDownload::of, InstantSource.system()), false);
    }

    @Override
    public Key key(Secret secret) {
        if (mode == Mode.LIVE && secret.reveal().equalsIgnoreCase(SIMULATOR_ID)) {
            throw new IllegalArgumentException(
                    "is the ID under which PayPal's simulator signs anyone's events, so a live source cannot have it");
        }
        return new WebhookIdKey(asSimulator ? new Secret(SIMULATOR_ID) : secret);
    }

    @Override
    public Claim claimOf(Request request) {
        Optional<String> missing = Stream.of(SIGNATURE, TRANSMISSION, TIME)
                .filter(name -> header(request, name).isEmpty())
                .findFirst();
        if (missing.isPresent()) {
            return Claim.missingHeader(missing.get());
        }
        Optional<byte[]> signature = Encoding.BASE64.decode(header(request, SIGNATURE));
        Optional<Instant> at = Texts.time(header(request, TIME));
        if (signature.isEmpty() || at.isEmpty()) {
            return malformed(
                    signature.isEmpty() ? "no Base64 in the header " + SIGNATURE : "no time in the header " + TIME);
        }
        Function<List<X509Certificate>, Claim> signedBy = signers -> new Claim.Signed(
                List.of(new Claim.Text(
                        WebhookIdKey.text(
                                header(request, TRANSMISSION), header(request, TIME), request.body(), signers),
                        List.of(signature.get()))),
                at.get());
        String algorithm = header(request, ALGORITHM);
        if (algorithm.equals(TEST_ALGORITHM) && mode == Mode.TEST) {
            return signedBy.apply(List.of());
        }
        // The header is not signed, so it never chooses the algorithm.
        if (!algorithm.isEmpty() && !algorithm.equalsIgnoreCase(WebhookIdKey.ALGORITHM)) {
            return malformed("the header %s does not say %s".formatted(ALGORITHM, WebhookIdKey.ALGORITHM));
        }
        Function<List<X509Certificate>, Claim> ifInForce = signers -> {
            List<X509Certificate> inForce = signers.stream()
                    .filter(signer -> !signer.getNotAfter().toInstant().isBefore(at.get()))
                    .toList();
            return inForce.isEmpty()
                    ? untrusted("the certificate had expired at the signed time")
                    : signedBy.apply(inForce);
        };
        return local.isEmpty() ? withNamedCertificate(header(request, CERTIFICATE), ifInForce) : ifInForce.apply(local);
    }

    private Claim withNamedCertificate(String url, Function<List<X509Certificate>, Claim> claim) {
        if (url.isEmpty()) {
            return Claim.missingHeader(CERTIFICATE);
        }
        Optional<String> objection = certificates.objectionTo(url);
        if (objection.isPresent()) {
            return untrusted(objection.get());
        }
        Function<X509Certificate, Claim> ifTrusted = certificate -> certificates.isForSigningWebhooks(certificate)
                ? claim.apply(List.of(certificate))
                : untrusted("the certificate is not the one with which PayPal signs " + mode + " webhooks");
        return certificates
                .cached(url)
                .map(ifTrusted)
                .orElseGet(() -> new Claim.Pending(
                        () -> certificates.fetch(url).thenApply(ifTrusted).exceptionally(PayPalScheme::unavailable)));
    }

    private static Claim unavailable(Throwable failure) {
        if (failure.getCause() instanceof OutageException outage) {
            return new Claim.Unverifiable(
                    Refusal.CERTIFICATE_UNAVAILABLE, "the certificate could not be fetched. " + outage.getMessage());
        }
        throw new IllegalStateException("Fetching a certificate failed on a bug", failure);
    }

    @Override
    public Request sign(Key key, String eventId, byte[] body, Instant now) {
        if (mode == Mode.LIVE) {
            throw new BadInputException(
                    "Only PayPal can sign for a live PayPal source. Have it send the event again from its dashboard.");
        }
        String transmission = Ids.digest(eventId);
        String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
        String signature = Encoding.BASE64.encode(key.sign(WebhookIdKey.text(transmission, time, body, List.of())));
        return new Request(
                Map.of(TRANSMISSION, transmission, TIME, time, ALGORITHM, TEST_ALGORITHM, SIGNATURE, signature), body);
    }

    @Override
    public boolean signsTime() {
        return true;
    }

    /** PayPal retries for three days, and does not say that a retry is signed anew. */
    @Override
    public Duration usualTolerance() {
        return Duration.ofDays(4);
    }

    @Override
    public boolean canBeImitated() {
        return false;
    }

    @Override
    public List<NearMiss> nearMisses() {
        return List.of(new NearMiss(
                "simulator",
                "It is a mock event of PayPal's simulator, which signs under the webhook ID WEBHOOK_ID. Only a test source may have that among its secrets.",
                new PayPalScheme(mode, local, certificates, true)));
    }

    private static String header(Request request, String name) {
        return requireNonNullElse(request.header(name), "");
    }

    private static Claim malformed(String detail) {
        return new Claim.Unverifiable(Refusal.MALFORMED_SIGNATURE, detail);
    }

    private static Claim untrusted(String detail) {
        return new Claim.Unverifiable(Refusal.UNTRUSTED_CERTIFICATE, detail);
    }
}
