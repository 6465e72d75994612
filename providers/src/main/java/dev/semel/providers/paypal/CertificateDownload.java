package dev.semel.providers.paypal;

import static java.util.Objects.requireNonNullElse;

import dev.semel.common.LimitedBody;
import dev.semel.common.OutageException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One GET, with limits on time and size. A redirect is a failure, because only the host that was checked is trusted. */
final class CertificateDownload {
    private static final Duration DEADLINE = Duration.ofSeconds(3);
    private static final int MOST_KIB = 64;

    private static final class Shared {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(DEADLINE)
                .build();
    }

    private CertificateDownload() {}

    /** Blocks. The message of its {@link OutageException} quotes nothing of the URL or the answer. */
    static byte[] of(URI url) {
        CompletableFuture<HttpResponse<byte[]>> pending = Shared.CLIENT.sendAsync(
                HttpRequest.newBuilder(url).build(),
                LimitedBody.of(HttpResponse.BodyHandlers.ofByteArray(), MOST_KIB << 10));
        try {
            HttpResponse<byte[]> answer = pending.get(DEADLINE.toMillis(), TimeUnit.MILLISECONDS);
            if (answer.statusCode() != 200) {
                throw failure("it answered " + answer.statusCode());
            }
            return answer.body();
        } catch (ExecutionException e) {
            throw failure(
                    LimitedBody.caused(e.getCause())
                            ? "its answer is larger than " + MOST_KIB + " KiB"
                            : "the connection failed with "
                                    + requireNonNullElse(e.getCause(), e)
                                            .getClass()
                                            .getSimpleName());
        } catch (TimeoutException e) {
            throw failure("no answer came in " + DEADLINE.toSeconds() + " seconds");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("Semel stopped before the answer");
        } finally {
            pending.cancel(true);
        }
    }

    static OutageException failure(String why) {
        return new OutageException("PayPal", why);
    }
}
