package dev.semel.server;

import dev.semel.common.Health;
import dev.semel.common.Role;
import dev.semel.common.RoleName;
import dev.semel.common.Threads;
import dev.semel.common.Tokens;
import dev.semel.config.Address;
import dev.semel.config.Secret;
import dev.semel.config.Settings;
import dev.semel.dedup.DedupStream;
import dev.semel.ingest.IngestService;
import dev.semel.topics.Cluster;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.Topics;
import dev.semel.web.Listener;
import dev.semel.web.Readiness;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** Every role in one process. */
public final class AllRoles {
    static final long MOST_API_BODY_BYTES = Topics.MAX_BODY_BYTES;

    private final Configuration configuration;
    private final Settings settings;
    private final Lifecycle lifetime;
    private final Clock clock = Clock.systemUTC();
    private final PrometheusMeterRegistry metrics = Metrics.registry();
    private final RoleHealth roles;

    private AllRoles(Configuration configuration, Lifecycle lifetime) {
        this.configuration = configuration;
        this.settings = configuration.settings();
        this.lifetime = lifetime;
        this.roles = lifetime.add(new RoleHealth(metrics));
    }

    /** Returns once no role is still starting. */
    public static Infrastructure up(Configuration configuration, DataFolder folder, Lifecycle lifetime) {
        return new AllRoles(configuration, lifetime).up(folder);
    }

    private Infrastructure up(DataFolder folder) {
        Listener.requireFree(settings.webhooks(), "listen.webhooks");
        Listener.requireFree(settings.api(), "listen.api");
        Infrastructure infrastructure = Infrastructure.start(settings, folder, lifetime);
        Cluster cluster = infrastructure.cluster();
        StartupRetry patience = StartupRetry.upTo(Duration.ofSeconds(25), lifetime);
        patience.until(() -> TopicSetup.ensure(cluster, settings.topics(), EnumSet.allOf(RoleName.class)));

        start(
                RoleName.DEDUP,
                new DedupStream(
                        cluster,
                        new DedupStream.Options(
                                folder.privateFolder("dedup"), folder.instance(), settings.dedupRetention(), 0),
                        metrics));
        RoleContext setup = new RoleContext(
                configuration,
                cluster,
                infrastructure.database(),
                folder.instance(),
                metrics,
                clock,
                lifetime,
                patience,
                roles::health);
        lifetime.add(configuration.watch());
        start(RoleName.LEDGER, LedgerRole.start(setup));
        ForwardRole.start(setup).ifPresent(role -> start(RoleName.FORWARD, role));
        start(
                RoleName.INGEST,
                new IngestService(settings.webhooks(), configuration.sources(), cluster, metrics, clock));

        String token = Tokens.random(24);
        folder.announce(new DataFolder.Running(settings.api().localUrl().toString(), token));
        lifetime.add(listen(
                settings.api(),
                setup,
                ApiRole.start(setup, settings.credentials().withOperator("local", new Secret(token)))));
        while (roles.health().values().stream().anyMatch(health -> health.state() == Health.State.WAITING)) {
            lifetime.checkNotStopping();
            Threads.sleep(Duration.ofMillis(50));
        }
        return infrastructure;
    }

    /** Opens the private port with the api role's services on it. */
    static Listener listen(Address address, RoleContext setup, List<Object> services) {

        return Listener.start(
                address,
                MOST_API_BODY_BYTES,
                new Readiness(setup.health()),
                Stream.concat(services.stream(), Stream.of(setup.metrics())).toArray());
    }

    private void start(RoleName name, Role role) {
        roles.put(name, lifetime.add(role)::health);
    }
}
