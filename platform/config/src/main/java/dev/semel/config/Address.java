package dev.semel.config;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a listener binds.
 *
 * @param url by which Semel's own commands and roles reach it, where that is not the address itself
 */
public record Address(String host, int port, Optional<URI> url, Optional<Tls> tls) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+)):(\\d{1,5})");

    /** PEM files: the certificate followed by its chain, and its private key. */
    public record Tls(Path certificate, Path key) {}

    public Address(String host, int port) {
        this(host, port, Optional.empty(), Optional.empty());
    }

    static Address read(Section listen, String name, int defaultPort) {
        Address socket = listen.optional(name, Address::parse).orElse(new Address("127.0.0.1", defaultPort));
        Optional<Tls> tls = listen.has(name + "-tls") ? readTls(listen.section(name + "-tls")) : Optional.empty();
        return new Address(socket.host, socket.port, listen.optional(name + "-url", Address::origin), tls);
    }

    private static Optional<Tls> readTls(Section section) {
        Optional<Path> certificate = section.required("certificate", Path::of);
        Optional<Path> key = section.required("key", Path::of);
        return certificate.flatMap(chain -> key.map(it -> new Tls(chain, it)));
    }

    private static URI origin(String value) {
        URI url = Values.url(value.replaceFirst("/$", ""));
        if (!url.getRawPath().isEmpty() || url.getRawQuery() != null) {
            throw new IllegalArgumentException("must have no path, as in https://semel.example:8443");
        }
        return url;
    }

    static Address parse(String value) {
        Matcher matcher = HOST_AND_PORT.matcher(value);
        int port = matcher.matches() ? Integer.parseInt(matcher.group(3)) : 0;
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("must be a host and a port, such as 127.0.0.1:8080");
        }
        return new Address(requireNonNullElse(matcher.group(1), matcher.group(2)), port);
    }

    public Address withPort(int other) {
        return new Address(host, other, url, tls);
    }

    /** The URL by which this machine reaches the listener. */
    public URI localUrl() {
        boolean everywhere = host.equals("0.0.0.0") || host.equals("::");
        return url.orElseGet(() -> URI.create(
                (tls.isPresent() ? "https://" : "http://") + (everywhere ? new Address("127.0.0.1", port) : this)));
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
