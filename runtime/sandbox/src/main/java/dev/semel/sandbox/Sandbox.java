package dev.semel.sandbox;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.util.Map;
import java.util.SplittableRandom;

/** Stripe's API under /v1 and Adyen's Checkout API under /v72, simulated in memory on 127.0.0.1. */
public final class Sandbox implements AutoCloseable {
    static {
        // The JDK's server has no other switch for TCP_NODELAY, and reads this once, when the JVM's first server
        // starts.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    }

    private static final Map<Gateway, String> API_KEYS = Map.of(
            Gateway.STRIPE, "sk_test_sandbox",
            Gateway.ADYEN_MANUAL, "adyen_sandbox_manual",
            Gateway.ADYEN_AUTOMATIC, "adyen_sandbox_automatic");

    private final Workers handlers = new Workers("sandbox-http", 8);
    private final HttpServer server;
    private final World world;
    private final Shopper shopper;
    private final FrontDoor door;

    private Sandbox(Builder builder) throws IOException {
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), builder.port), 1024);
        world = new World(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort()),
                builder.seed,
                builder.clock,
                builder.delays);
        shopper = new Shopper(world);
        door = new FrontDoor(world, API_KEYS);
        server.createContext("/", door);
        server.setExecutor(handlers::run);
        server.start();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The base of both APIs, without a path. */
    public URI url() {
        return world.url;
    }

    /** At Adyen the key also selects the account, manual or automatic. */
    public String apiKey(Gateway gateway) {
        return requireNonNull(API_KEYS.get(gateway));
    }

    public ProviderBooks books() {
        return world.books;
    }

    /** The key of the user who may download an Adyen gateway's reports. */
    public String reportKey(Gateway gateway) {
        return AdyenReports.keyOf(apiKey(gateway));
    }

    public Treasury treasury() {
        return world.treasury;
    }

    public Faults faults() {
        return world.faults;
    }

    public Webhooks webhooks() {
        return world.webhooks;
    }

    /** Authenticated calls by endpoint, such as "POST /v1/payment_intents/{id}/confirm", with replays and faults. */
    public Map<String, Long> calls() {
        return door.calls();
    }

    /** Passes or fails 3-D Secure. Throws IllegalArgumentException unless the payment is waiting for that. */
    public void completeShopperStep(String providerId, boolean passes) {
        shopper.complete(providerId, passes);
    }

    /** Drops open connections and undelivered webhooks. The books stay readable. */
    @Override
    public void close() {
        server.stop(0);
        handlers.close();
        world.timers.close();
        world.webhooks.close();
    }

    /** Every setting is optional. */
    public static final class Builder {
        private int port;
        private long seed = new SplittableRandom().nextLong();
        private Clock clock = Clock.systemUTC();
        private Delays delays = Delays.DEFAULT;

        private Builder() {}

        /** By default any free port. */
        public Builder port(int port) {
            this.port = port;
            return this;
        }

        /** Decides IDs and faults. By default it is random, so that a restarted sandbox does not reuse IDs. */
        public Builder seed(long seed) {
            this.seed = seed;
            return this;
        }

        /** Gives timestamps, and ages keys, events and the search index. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        public Builder delays(Delays delays) {
            this.delays = delays;
            return this;
        }

        public Sandbox start() throws IOException {
            return new Sandbox(this);
        }
    }
}
