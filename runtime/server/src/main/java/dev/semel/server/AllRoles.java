package dev.semel.server;

import dev.semel.common.Activity;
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
import dev.semel.topics.TopicWatch;
import dev.semel.topics.Topics;
import dev.semel.web.Listener;
import dev.semel.web.Readiness;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** Runs every role in one process, for {@code semel up}. */
public final class AllRoles {

    private final Configuration configuration;
    private final Settings settings;
    private final Lifecycle lifecycle;
    private final Clock clock = Clock.systemUTC();
    private final PrometheusMeterRegistry metrics = MetricsRegistry.registry();
    private final RoleHealth roles;

    private AllRoles(Configuration configuration, Lifecycle lifecycle) {
        this.configuration = configuration;
        this.settings = configuration.settings();
        this.lifecycle = lifecycle;
        this.roles = lifecycle.add(new RoleHealth(metrics));
    }

    /** Returns once no role is still starting. */
    public static Infrastructure up(Configuration configuration, DataFolder folder, Lifecycle lifecycle) {
        return new AllRoles(configuration, lifecycle).up(folder);
    }

    private Infrastructure up(DataFolder folder) {
        Listener.requireFree(settings.webhooks(), "listen.webhooks");
        Listener.requireFree(settings.api(), "listen.api");
        ProcessGauges.watchCertificate("webhooks", settings.webhooks(), metrics);
        ProcessGauges.watchCertificate("api", settings.api(), metrics);
        Infrastructure infrastructure = Infrastructure.start(settings, folder, lifecycle, metrics);
        Cluster cluster = infrastructure.cluster();
        StartupRetry retry = StartupRetry.upTo(Duration.ofSeconds(25), lifecycle);
        retry.until(() -> TopicSetup.ensure(cluster, settings.topics(), EnumSet.allOf(RoleName.class)));
        TopicWatch topics = lifecycle.add(TopicWatch.start(cluster, settings.topics(), EnumSet.allOf(RoleName.class)));

        var dedup =
                new DedupStream.Options(folder.privateFolder("dedup"), folder.instance(), settings.dedupRetention(), 0);
        start(RoleName.DEDUP, new DedupStream(cluster, dedup, metrics));
        RoleContext context = new RoleContext(
                configuration,
                cluster,
                infrastructure.database(),
                folder.instance(),
                metrics,
                clock,
                lifecycle,
                retry,
                roles::health);
        lifecycle.add(configuration.watch());
        ProcessGauges.watchConfiguration(configuration, metrics);
        lifecycle.add(ProcessGauges.watchDisk(folder.path(), metrics));
        start(RoleName.LEDGER, context.startLedger());
        context.startForwarder().ifPresent(role -> start(RoleName.FORWARD, role));
        Role ingest =
                lifecycle.add(new IngestService(settings.webhooks(), configuration.sources(), cluster, metrics, clock));
        roles.put(RoleName.INGEST, () -> topics.orElse(ingest.health()));

        String token = Tokens.random(24);
        folder.announce(new DataFolder.Running(settings.api().localUrl().toString(), token));
        configuration.credentials().addLocalOperator(new Secret(token));
        ApiRole.Started api = ApiRole.start(context);
        roles.put(RoleName.API, api.health());
        lifecycle.add(listen(settings.api(), context, api.services()));
        while (roles.health().values().stream()
                .anyMatch(health -> health.state() == Health.State.WAITING && !health.stalled())) {
            lifecycle.checkNotStopping();
            Threads.sleep(Duration.ofMillis(50));
        }
        Activity.OF_PROCESS.allowRest();
        return infrastructure;
    }

    /** Opens the private port with the api role's services on it. */
    static Listener listen(Address address, RoleContext context, List<Object> services) {
        Object[] beans =
                Stream.concat(services.stream(), Stream.of(context.metrics())).toArray();
        return Listener.start(address, Topics.MAX_BODY_BYTES, new Readiness(context.health()), beans);
    }

    private void start(RoleName name, Role role) {
        roles.put(name, lifecycle.add(role)::health);
    }
}
