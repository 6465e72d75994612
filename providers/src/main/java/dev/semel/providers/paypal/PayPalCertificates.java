package dev.semel.providers.paypal;

import dev.semel.common.Threads;
import dev.semel.config.Mode;
import dev.semel.providers.support.Allowance;
import dev.semel.providers.support.RecentlyUsed;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The certificates that requests name. Anyone can name one, so hosts, downloads and the cache are all bounded. */
final class PayPalCertificates {
    static final int MOST_CACHED = 32;
    static final int DOWNLOADS_PER_MINUTE = 20;

    private static final Pattern URL = Pattern.compile(
            "https://api(?:-m)?(?<sandbox>\\.sandbox)?\\.paypal\\.com/v1/notifications/certs/CERT-[A-Za-z0-9-]{1,100}");
    private static final String LIVE_SUBJECT = "CN=messageverificationcerts.paypal.com";
    private static final String SANDBOX_SUBJECT = "CN=messageverificationcerts.sandbox.paypal.com";

    private final Mode mode;
    private final Function<URI, byte[]> download;
    private final InstantSource clock;
    private final RecentlyUsed<String, X509Certificate> cache = new RecentlyUsed<>(MOST_CACHED);
    private final Map<String, CompletableFuture<X509Certificate>> underWay = new HashMap<>();
    private final Allowance downloads = new Allowance(DOWNLOADS_PER_MINUTE, Duration.ofMinutes(1));

    PayPalCertificates(Mode mode, Function<URI, byte[]> download, InstantSource clock) {
        this.mode = mode;
        this.download = download;
        this.clock = clock;
    }

    /** Refuses what holds none with the rest of a sentence. */
    static List<X509Certificate> parse(byte[] pem) {
        String expected = "must be a certificate in PEM form; name its file as in ${file:paypal.pem}";
        try {
            List<X509Certificate> certificates =
                    CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem)).stream()
                            .map(X509Certificate.class::cast)
                            .toList();
            if (certificates.isEmpty()) {
                throw new IllegalArgumentException(expected);
            }
            return certificates;
        } catch (CertificateException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }

    /** Why nothing is fetched from this URL. A test source takes live certificates too, as PayPal's simulator uses those. */
    Optional<String> objectionTo(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            return Optional.of("the certificate's URL is not one of PayPal's");
        }
        return mode == Mode.LIVE && parts.group("sandbox") != null
                ? Optional.of("the certificate is from PayPal's sandbox, and the source is live")
                : Optional.empty();
    }

    boolean isForSigningWebhooks(X509Certificate certificate) {
        List<String> subject =
                List.of(certificate.getSubjectX500Principal().getName().split("(?<!\\\\),", -1));
        return subject.contains(LIVE_SUBJECT) || (mode == Mode.TEST && subject.contains(SANDBOX_SUBJECT));
    }

    Optional<X509Certificate> cached(String url) {
        return cache.get(url);
    }

    /** Returns at once. Requests that name one URL share a download, which fails with an {@link OutageException}. */
    synchronized CompletableFuture<X509Certificate> fetch(String url) {
        CompletableFuture<X509Certificate> known =
                cache.get(url).map(CompletableFuture::completedFuture).orElse(underWay.get(url));
        if (known != null) {
            return known;
        }
        if (!downloads.take(clock.instant())) {
            return CompletableFuture.failedFuture(CertificateDownload.failure(
                    "it was asked for " + DOWNLOADS_PER_MINUTE + " certificates within a minute, which is the limit"));
        }
        CompletableFuture<X509Certificate> started =
                CompletableFuture.supplyAsync(() -> load(url), task -> Threads.start("certificate", task));
        underWay.put(url, started);
        return started;
    }

    private X509Certificate load(String url) {
        try {
            // Any further certificates are its issuers'.
            X509Certificate certificate = parse(download.apply(URI.create(url))).get(0);
            cache.put(url, certificate);
            return certificate;
        } catch (IllegalArgumentException e) {
            throw CertificateDownload.failure("its answer is not a certificate");
        } finally {
            synchronized (this) {
                underWay.remove(url);
            }
        }
    }
}
