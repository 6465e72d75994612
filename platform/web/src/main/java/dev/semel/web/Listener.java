package dev.semel.web;

import dev.semel.common.Check;
import dev.semel.common.OperatorException;
import dev.semel.common.Threads;
import dev.semel.config.Address;
import io.micronaut.context.ApplicationContext;
import io.micronaut.runtime.server.EmbeddedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One port. Each has a Micronaut context of its own, in which a controller exists only if the service that it requires
 * was passed to {@link #start}. So no private route can answer on the port that faces the providers.
 */
public final class Listener implements AutoCloseable {
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);

    private static volatile boolean stopAnnounced;

    private final ApplicationContext context;
    private final Connections connections;

    private Listener(ApplicationContext context, Connections connections) {
        this.context = context;
        this.connections = connections;
    }

    /** From now on every listener of this process is unready and keeps no connection alive, but still answers. */
    public static void announceStop() {
        stopAnnounced = true;
    }

    static boolean isStopAnnounced() {
        return stopAnnounced;
    }

    /** Fails at once, with the name of the setting, if the address cannot be listened on. */
    public static void requireFree(Address address, String setting) {
        address.tls()
                .map(tls -> Certificates.check(tls, setting + "-tls", Instant.now()))
                .filter(Check::failed)
                .ifPresent(check -> {
                    throw new OperatorException(check.sentence());
                });
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(address.host(), address.port()));
        } catch (IOException e) {
            throw new OperatorException(
                    "Cannot listen on %s (%s). Stop what uses it, or change %s."
                            .formatted(address, e.getMessage(), setting),
                    e);
        }
    }

    public static Listener start(Address address, long maxBodyBytes, Readiness readiness, Object... services) {
        Map<String, Object> properties = new HashMap<>();
        properties.put("micronaut.server.host", address.host());
        properties.put("micronaut.server.port", address.port());
        properties.put("micronaut.server.max-request-size", maxBodyBytes);
        properties.put("micronaut.server.max-request-buffer-size", maxBodyBytes);

        properties.put("micronaut.server.semicolon-is-normal-char", true);
        // Signatures cover the bytes as they were sent, and a small compressed body can be a huge one.
        properties.put("micronaut.server.netty.request-decompression-enabled", false);
        properties.put("micronaut.server.netty.compression-threshold", -1);
        properties.put("micronaut.server.netty.max-header-size", 16 << 10);
        properties.put(
                "micronaut.netty.event-loops.default.num-threads",
                Runtime.getRuntime().availableProcessors());
        properties.put("micronaut.netty.event-loops.default.shutdown-quiet-period", Duration.ZERO);
        properties.put("micronaut.netty.event-loops.parent.num-threads", 1);
        properties.put("micronaut.netty.event-loops.parent.shutdown-quiet-period", Duration.ZERO);
        address.tls().ifPresent(tls -> {
            properties.put("micronaut.server.ssl.enabled", true);
            properties.put("micronaut.server.ssl.port", address.port());
            properties.put("micronaut.server.ssl.protocols", List.of("TLSv1.3", "TLSv1.2"));
            properties.put("micronaut.server.ssl.key-store.key-path", Certificates.resource(tls.key()));
            properties.put("micronaut.server.ssl.key-store.certificate-path", Certificates.resource(tls.certificate()));
        });
        Connections connections = new Connections();
        ApplicationContext context = ApplicationContext.builder()
                .deduceEnvironment(false)
                .enableDefaultPropertySources(false)
                .banner(false)
                .properties(properties)
                .singletons(Stream.concat(Stream.of(readiness, connections), Stream.of(services))
                        .toArray())
                .start();
        context.getBean(EmbeddedServer.class).start();
        return new Listener(context, connections);
    }

    /** Stops accepting, and waits for the requests in progress to be answered. */
    @Override
    public void close() {
        connections.stopAccepting();
        long start = System.nanoTime();
        do {
            // Wait at least once: a connection that was just accepted is not counted yet.
            Threads.sleep(Duration.ofMillis(50));
        } while (!connections.isEmpty() && System.nanoTime() - start < DRAIN_TIMEOUT.toNanos());
        context.close();
    }
}
