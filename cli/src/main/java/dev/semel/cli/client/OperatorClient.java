package dev.semel.cli.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.semel.admin.SourceOverview;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Calls the operator API. */
public final class OperatorClient {
    private record Failure(
            @Nullable String detail, @Nullable String approvalId) {}

    private final HttpClient http;
    private final String url;
    private final String token;

    public OperatorClient(String url, String token) {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new BadInputException("SEMEL_URL must look like http://127.0.0.1:8081");
        }
        if (!token.strip().matches("\\p{Print}+")) {
            throw new BadInputException("SEMEL_TOKEN must be printable ASCII");
        }
        this.url = url.replaceFirst("/+$", "");
        this.token = token.strip();
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(5));
        if (url.startsWith("http:")) {
            // Loading the ciphers and the trusted certificates takes longer than the rest of a call.
            client.sslContext(new SSLContext(null, null, "none") {}).sslParameters(new SSLParameters());
        }
        this.http = client.build();
    }

    /** Java waits 300 ms at its exit for a client's thread, and before version 21 a client cannot be closed. */
    public static void closeAll() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("-SelectorManager"))
                .forEach(Thread::interrupt);
    }

    /** Each {@code %s} in the path is replaced by a segment, URL-encoded. */
    public OperatorRequest get(String path, String... segments) {
        return new OperatorRequest(this, "GET", path, segments);
    }

    public OperatorRequest post(String path, String... segments) {
        return new OperatorRequest(this, "POST", path, segments);
    }

    byte[] send(String method, String target, byte[] body, Duration deadline) {
        HttpRequest.Builder request = request(target);
        if (method.equals("POST")) {
            request.header("Content-Type", "application/json").POST(BodyPublishers.ofByteArray(body));
        }
        HttpResponse<byte[]> response = exchange(request, BodyHandlers.ofByteArray(), deadline);
        return checked(response, response.body());
    }

    void download(String target, Path file, Duration deadline) {
        Path part = file.resolveSibling(file.getFileName() + ".part");
        try (InputStream content = open(target, deadline)) {
            try {
                Files.copy(content, part, StandardCopyOption.REPLACE_EXISTING);
                Files.move(part, file, StandardCopyOption.REPLACE_EXISTING);
            } finally {
                Files.deleteIfExists(part);
            }
        } catch (IOException e) {
            throw new OperatorException("%s was not saved: %s".formatted(file, e), e);
        }
    }

    /** The body of a success. Reading it fails if the connection ends before the body does. */
    InputStream open(String target, Duration deadline) throws IOException {
        HttpResponse<InputStream> response = exchange(request(target), BodyHandlers.ofInputStream(), deadline);
        if (response.statusCode() / 100 != 2) {
            try (InputStream problem = response.body()) {
                checked(response, problem.readAllBytes());
            }
        }
        return response.body();
    }

    private HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(URI.create(url + "/admin" + target)).header("Authorization", "Bearer " + token);
    }

    private <T> HttpResponse<T> exchange(
            HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler, Duration deadline) {
        try {
            // A request's own timeout ends with the headers, and would wait for a body for ever.
            return http.sendAsync(request.build(), handler)
                    .orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof java.util.concurrent.TimeoutException) {
                throw new OutageException(
                        "Semel at " + url, "no answer came within %d s".formatted(deadline.toSeconds()));
            }
            throw new OutageException("Semel at " + url, requireNonNullElse(e.getCause(), e));
        }
    }

    /** Returns the body of a success in JSON, and throws for any other answer. */
    private byte[] checked(HttpResponse<?> response, byte[] body) {
        if (!response.headers().firstValue("Content-Type").orElse("").contains("json")) {
            throw new OperatorException(
                    "%s answered %d, and not as Semel's api port does".formatted(url, response.statusCode()));
        }
        if (response.statusCode() / 100 == 2) {
            return body;
        }
        Failure failure = Json.read(body, Failure.class);
        if (failure.approvalId() != null) {
            throw new HeldException(failure.approvalId());
        }
        String detail = requireNonNullElse(failure.detail(), "");
        throw switch (response.statusCode()) {
            case 400, 403, 404, 409, 413, 422 -> new BadInputException(detail);
            case 401, 429 ->
                new OperatorException("Semel at " + url + " knows no operator with that token; check SEMEL_TOKEN");
            case 503 -> new OutageException("Semel at " + url, detail);
            default -> new OperatorException(detail);
        };
    }

    /** The source with that name, or all of them if it is null. */
    public List<SourceOverview.Entry> sources(@Nullable String name) {
        var all = get("/sources").list(SourceOverview.Entry.class);
        var chosen = all.stream()
                .filter(entry -> name == null || entry.source().equals(name))
                .toList();
        if (chosen.isEmpty()) {
            throw new BadInputException("No such source. The sources are: "
                    + all.stream().map(SourceOverview.Entry::source).collect(joining(", ")));
        }
        return chosen;
    }
}
