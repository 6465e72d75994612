package dev.semel.providers.paypal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.semel.common.Json;
import dev.semel.common.OutageException;
import dev.semel.config.ConfigFile;
import dev.semel.config.Mode;
import dev.semel.providers.Admission;
import dev.semel.providers.Request;
import dev.semel.providers.diagnosis.Diagnosis;
import dev.semel.providers.diagnosis.Explanation;
import dev.semel.providers.signature.Verifier;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here reaches PayPal: downloads are the test's own, or go to loopback. */
class PayPalSignatureTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final String ID = "1JE4291016473214C";
    private static final String URL = "https://api.paypal.com/v1/notifications/certs/CERT-1";
    private static final String SUBJECT = "messageverificationcerts.paypal.com";
    private static final KeyPair KEYS = keys();

    /** Its CRC32 has the highest bit set. */
    private static final String BODY = "{\"id\":\"WH-1\",\"event_type\":\"VAULT.PAYMENT-TOKEN.CREATED\",\"n\":0}";

    private static final String OPENSSL_CERTIFICATE = """
            -----BEGIN CERTIFICATE-----
            MIIDWzCCAkOgAwIBAgIUWA/P8RLbqsri3SjD4sPTIcqixmcwDQYJKoZIhvcNAQEL
            BQAwPTENMAsGA1UECgwEVGVzdDEsMCoGA1UEAwwjbWVzc2FnZXZlcmlmaWNhdGlv
            bmNlcnRzLnBheXBhbC5jb20wHhcNMjYxMjMxMDcyNTQxWhcNMzYxMjI4MDcyNTQx
            WjA9MQ0wCwYDVQQKDARUZXN0MSwwKgYDVQQDDCNtZXNzYWdldmVyaWZpY2F0aW9u
            Y2VydHMucGF5cGFsLmNvbTCCASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEB
            AKrwl2IEoM4jJlk7DSoCrqJk9DRxbRoLMcwNcCv64kcKqyeY4kR5NG8H6FRFReBV
            JzhNLh8l50q0kIbz9avFWdsDOQTu87RFZ89ON9aihDeRyLUg1xUFmd7AVgQjp3Ev
            VSAEOIvGjPmwH82wZl5hldliJmQmlt70WwT1YL0HRvyiAAVYcX3kflPIeSfo6iDz
            8KM/K7aUQhoEl/vQhYq4Nkgbstw6tS9GSHvE/D0MRNhTuwN0dh7dMcjzPyywyuz7
            x5z77pgvZsTh4cLu9H6es0QKexnq72d7mha9LSljy7leBj6SmwP6MurUITvB9gYY
            L3FzNsP1VTDdq2DOgKDl6YECAwEAAaNTMFEwHQYDVR0OBBYEFJ3EBM3RYqUv5UtG
            RaRu2r62xvEKMB8GA1UdIwQYMBaAFJ3EBM3RYqUv5UtGRaRu2r62xvEKMA8GA1Ud
            EwEB/wQFMAMBAf8wDQYJKoZIhvcNAQELBQADggEBAIjy0xi0U/SGfN+oDrep7sg5
            2ZcFxCXKGx+uqWl+bToaBS0TGAW668pOioZ/6Oc1aGNejHveoYNTxmd72Tai+VTp
            6Bk6uHMn+UpkWYj0aNSSt88jhfx2BSypsaG7ED5m0aZ837J2OSdTpUEB2gT/PJ5Y
            h2mVac5xvkSOvl5Lm50A95xC6J+6ZKExY2KxtPNTC45W/J9o1L+Gp9CHxfCn0YsP
            jkSxj9zhSPjNvFjNIct4k3etLvay5kzlA7s6T42cBuMY5p4dE/7+eMGvvDBFOoNC
            7L058uQ8DkGw6hbzNhwdTLMMhKcj4hdIzareLM0EaEb3/6Agw/DVGIDChUhMOu4=
            -----END CERTIFICATE-----""";
    private static final String OPENSSL_SIGNATURE = """
            kpTslMJY/hLIWvO2FXLX2NndROkW4DBuCrteH/r7TuhKgvjUQxREt+EtpvsBPDsvLPNjxv3jxssVSWE4IbFqbz+U
            r+ReBr+o1OOXJzKaJIABTQ2W3S0vTavWId+m9NTCPnUX4bidEt9O7L0s31abCLqOpKl5BUHYNkz0nQvs/fXXRuJZ
            hzQrrdQiklOj2pe6YKA4PSLtPLuuY2HYK1sCKrXK0aFsXMF9ZRi6fIDNyKZLiqE80L+/4UMiztazZ4ZjVfMMlRVP
            KUsAqNnHv9cHwlDyGnvWfJkWB5jSUC1GCNGxR3ssq0eutr0++zowpn8m0Yr4eSMEHt86mm9EMMvvVA==""".replace("\n", "");

    private final List<URI> downloaded = new CopyOnWriteArrayList<>();
    private volatile Supplier<byte[]> served = () -> certificate(SUBJECT, NOW.plusSeconds(60));

    @Test
    void aLocalCertificateVerifiesWhatOpenSslSignedAndNothingElse() {
        Source source = local("live", ID, OPENSSL_CERTIFICATE).require("main");
        Request request = with(signed(ID), "PAYPAL-TRANSMISSION-SIG", OPENSSL_SIGNATURE);

        assertThat(source.admit(with(request, "PAYPAL-CERT-URL", "http://127.0.0.1:1/ignored"), NOW))
                .isInstanceOf(Admission.Authentic.class);
        assertThat(reason(source.admit(signed(ID), NOW))).isEqualTo("no_secret_matches");
        for (String header : List.of(
                "PAYPAL-TRANSMISSION-ID", "PAYPAL-TRANSMISSION-TIME", "PAYPAL-TRANSMISSION-SIG", "PAYPAL-AUTH-ALGO")) {
            String other = request.header(header).replaceFirst("[1-9]", "0");
            assertThat(source.admit(with(request, header, other), NOW))
                    .as(header)
                    .isInstanceOf(Admission.Refused.class);
        }
        for (int i = 0; i < request.body().length; i++) {
            byte[] body = request.body().clone();
            body[i] ^= 1;
            assertThat(reason(source.admit(new Request(request.headers(), body), NOW)))
                    .isEqualTo("no_secret_matches");
        }
    }

    @Test
    void aRetryOnTheThirdDayIsAcceptedAndAnOlderRequestIsNot() {
        Verifier verifier = fetching(Mode.LIVE);

        assertThat(decide(verifier, signed(ID), NOW.plus(Duration.ofHours(73)))).isEqualTo("authentic");
        assertThat(decide(verifier, signed(ID), NOW.plus(Duration.ofDays(5)))).isEqualTo("timestamp_out_of_tolerance");
        assertThat(decide(verifier, signed("another webhook"), NOW)).isEqualTo("no_secret_matches");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://api.paypal.com/v1/notifications/certs/CERT-1",
                "https://api.paypal.com.shop.example/v1/notifications/certs/CERT-1",
                "https://api.paypal.com@shop.example/v1/notifications/certs/CERT-1",
                "https://me@api.paypal.com/v1/notifications/certs/CERT-1",
                "https://api.paypal.com:8443/v1/notifications/certs/CERT-1",
                "https://www.paypal.com/v1/notifications/certs/CERT-1",
                "https://api.paypal.com/v1/notifications/certs/CERT-1/../../../files/1",
                "https://api.paypal.com/v1/notifications/certs/CERT-1?next=1",
                "https://api.sandbox.paypal.com/v1/notifications/certs/CERT-1"
            })
    void aLiveSourceFetchesOnlyFromPayPalsLiveHosts(String url) {
        assertThat(decide(fetching(Mode.LIVE), with(signed(ID), "PAYPAL-CERT-URL", url), NOW))
                .isEqualTo("untrusted_certificate");
        assertThat(downloaded).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "LIVE, messageverificationcerts.sandbox.paypal.com, 60, untrusted_certificate",
        "TEST, messageverificationcerts.sandbox.paypal.com, 60, authentic",
        "TEST, messageverificationcerts.paypal.com.shop.example, 60, untrusted_certificate",
        "LIVE, messageverificationcerts.paypal.com, -60, untrusted_certificate"
    })
    void theCertificateMustBeTheModesAndInForce(Mode mode, String subject, int secondsLeft, String verdict) {
        served = () -> certificate(subject, NOW.plusSeconds(secondsLeft));

        assertThat(decide(fetching(mode), signed(ID), NOW)).isEqualTo(verdict);
    }

    @Test
    void requestsDoNotWaitForTheDownloadAndShareIt() {
        CompletableFuture<byte[]> slow = new CompletableFuture<>();
        served = slow::join;
        Verifier verifier = fetching(Mode.LIVE);

        List<CompletableFuture<Admission>> verdicts = Stream.generate(
                        () -> ((Admission.Deferred) verifier.admit(signed(ID), NOW, List::of)).verdict())
                .limit(5)
                .toList();
        assertThat(verdicts).noneMatch(CompletableFuture::isDone);
        slow.complete(certificate(SUBJECT, NOW.plusSeconds(60)));

        assertThat(verdicts).map(CompletableFuture::join).hasOnlyElementsOfType(Admission.Authentic.class);
        assertThat(verifier.admit(signed(ID), NOW, List::of)).isInstanceOf(Admission.Authentic.class);
        assertThat(downloaded).containsExactly(URI.create(URL));
    }

    @Test
    void aFailedDownloadIsTemporaryAndIsTriedAgain() {
        Verifier verifier = fetching(Mode.LIVE);
        Supplier<byte[]> sound = served;

        served = () -> "<html>".getBytes(UTF_8);
        assertThat(decide(verifier, signed(ID), NOW)).isEqualTo("certificate_unavailable");
        served = sound;
        assertThat(decide(verifier, signed(ID), NOW)).isEqualTo("authentic");
    }

    @Test
    void madeUpUrlsCauseFewDownloadsAndLeaveTheRealCertificateCached() {
        Verifier verifier = fetching(Mode.LIVE);
        decide(verifier, signed(ID), NOW);
        served = () -> {
            throw CertificateDownload.failure("it answered 404");
        };
        Request request = signed(ID);

        assertThat(IntStream.range(0, 100)
                        .mapToObj(i -> decide(verifier, with(request, "PAYPAL-CERT-URL", URL + i), NOW)))
                .containsOnly("certificate_unavailable");

        assertThat(downloaded).hasSize(PayPalCertificates.DOWNLOADS_PER_MINUTE);
        assertThat(decide(verifier, request, NOW)).isEqualTo("authentic");
    }

    @Test
    void theCacheForgetsWhatWasUsedLongestAgo() {
        byte[] certificate = served.get();
        AtomicLong minutes = new AtomicLong();
        PayPalCertificates certificates = new PayPalCertificates(
                Mode.LIVE, url -> certificate, () -> NOW.plusSeconds(60 * minutes.incrementAndGet()));

        IntStream.rangeClosed(0, PayPalCertificates.MOST_CACHED)
                .forEach(i -> certificates.fetch(URL + i).join());

        assertThat(certificates.cached(URL + 0)).isEmpty();
        assertThat(certificates.cached(URL + 1)).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"302, 1, it answered 302", "404, 1, it answered 404", "200, 70000, larger than 64 KiB"})
    void aDownloadFollowsNoRedirectAndHasASize(int status, int bytes, String cause) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                boolean moved = exchange.getRequestURI().getPath().equals("/moved");
                exchange.getResponseHeaders().set("Location", "/moved");
                exchange.sendResponseHeaders(moved ? 200 : status, moved ? 3 : bytes);
                exchange.getResponseBody().write(new byte[moved ? 3 : bytes]);
            }
        });
        server.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/certificate");

            assertThatThrownBy(() -> CertificateDownload.of(url))
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining(cause);
            assertThat(CertificateDownload.of(url.resolve("/moved"))).hasSize(3);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void onlyATestSourceTakesTheSimulatorsEventsOrSemelsOwn() {
        String pem = "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----"
                .formatted(Base64.getEncoder().encodeToString(served.get()));
        Sources live = local("live", ID, pem);
        Source test = local("test", "[%s, WEBHOOK_ID]".formatted(ID), pem).require("main");
        Request own = test.adapter().sign(BODY.getBytes(UTF_8), NOW);

        assertThat(List.of(test.admit(signed("WEBHOOK_ID"), NOW), test.admit(own, NOW)))
                .hasOnlyElementsOfType(Admission.Authentic.class);
        assertThat(Diagnosis.of(live, live.require("main"), signed("WEBHOOK_ID"), NOW))
                .extracting(Explanation::authentic, Explanation::cause)
                .containsExactly(false, "simulator");
        assertThat(reason(live.require("main").admit(own, NOW))).isEqualTo("malformed_signature");
        assertThatThrownBy(() -> live.require("main").adapter().sign(own.body(), NOW))
                .hasMessageContaining("Only PayPal can sign");
        assertThatThrownBy(() -> local("live", "WEBHOOK_ID", pem)).hasMessageContaining("a live source cannot have it");
    }

    @Test
    void aCertificateThatIsOnlyAPathSaysHowToNameAFile() {
        assertThatThrownBy(() -> local("live", ID, "paypal.pem"))
                .hasMessageContainingAll("certificate must be", "${file:");
    }

    private Verifier fetching(Mode mode) {
        PayPalCertificates certificates = new PayPalCertificates(
                mode,
                url -> {
                    downloaded.add(url);
                    return served.get();
                },
                InstantSource.fixed(NOW));
        return ConfigFile.parse(
                "test",
                "secrets: " + ID,
                Map.of(),
                root -> new Verifier(root, new PayPalScheme(mode, List.of(), certificates, false)));
    }

    private static Sources local(String mode, String secrets, String certificate) {
        String yaml = "sources: {main: {merchant: shop, provider: paypal, mode: %s, secrets: %s, certificate: %s}}"
                .formatted(mode, secrets, Json.text(certificate));
        return ConfigFile.parse("test", yaml, Map.of(), root -> Sources.read(root, Set.of("shop")));
    }

    private static String decide(Verifier verifier, Request request, Instant now) {
        Admission admission = verifier.admit(request, now, List::of);
        return reason(
                admission instanceof Admission.Deferred deferred
                        ? deferred.verdict().join()
                        : admission);
    }

    private static String reason(Admission admission) {
        return admission instanceof Admission.Refused refused
                ? refused.reason().toString()
                : admission instanceof Admission.Authentic ? "authentic" : admission.toString();
    }

    private static Request with(Request request, String header, String value) {
        Map<String, String> headers = new HashMap<>(request.headers());
        headers.put(header, value);
        return new Request(headers, request.body());
    }

    private static Request signed(String webhookId) {
        byte[] signature = rsa(("T1|" + NOW + "|" + webhookId + "|2614260593").getBytes(UTF_8));
        return new Request(
                Map.of(
                        "PAYPAL-TRANSMISSION-ID",
                        "T1",
                        "PAYPAL-TRANSMISSION-TIME",
                        NOW.toString(),
                        "PAYPAL-TRANSMISSION-SIG",
                        Base64.getEncoder().encodeToString(signature),
                        "PAYPAL-AUTH-ALGO",
                        "SHA256withRSA",
                        "PAYPAL-CERT-URL",
                        URL),
                BODY.getBytes(UTF_8));
    }

    private static byte[] certificate(String commonName, Instant until) {
        AlgorithmIdentifier algorithm =
                new AlgorithmIdentifier(PKCSObjectIdentifiers.sha256WithRSAEncryption, DERNull.INSTANCE);
        X500Name name = new X500Name("O=Test,CN=" + commonName);
        V3TBSCertificateGenerator draft = new V3TBSCertificateGenerator();
        draft.setSerialNumber(new ASN1Integer(1));
        draft.setSignature(algorithm);
        draft.setIssuer(name);
        draft.setSubject(name);
        draft.setStartDate(new Time(Date.from(Instant.EPOCH)));
        draft.setEndDate(new Time(Date.from(until)));
        draft.setSubjectPublicKeyInfo(
                SubjectPublicKeyInfo.getInstance(KEYS.getPublic().getEncoded()));
        try {
            ASN1Object content = draft.generateTBSCertificate();
            return new DERSequence(
                            new ASN1Encodable[] {content, algorithm, new DERBitString(rsa(content.getEncoded()))})
                    .getEncoded();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] rsa(byte[] text) {
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(KEYS.getPrivate());
            signature.update(text);
            return signature.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyPair keys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
