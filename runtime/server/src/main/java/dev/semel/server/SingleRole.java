package dev.semel.server;

import static java.util.Objects.requireNonNull;

import dev.semel.common.BadInputException;
import dev.semel.common.Check;
import dev.semel.common.Health;
import dev.semel.common.Role;
import dev.semel.common.RoleName;
import dev.semel.common.Threads;
import dev.semel.common.Tokens;
import dev.semel.config.Address;
import dev.semel.config.Settings;
import dev.semel.dedup.DedupStream;
import dev.semel.ingest.IngestService;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.InstanceReporter;
import dev.semel.topics.RoleReport;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.TopicWatch;
import dev.semel.topics.Topics;
import dev.semel.web.Listener;
import dev.semel.web.Readiness;
import dev.semel.web.Starting;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one role, for {@code semel serve}. Its ports answer from the start, while it waits for Kafka and the database. */
public final class SingleRole {
    private static final Logger LOG = LoggerFactory.getLogger(SingleRole.class);

    /**
     * This instance's addresses and folder.
     *
     * @param data the folder for the dedup role's store; no other role writes to disk
     */
    public record Location(Address webhooks, Address api, Path data) {}

    private final RoleName role;
    private final Configuration configuration;
    private final Settings settings;
    private final Location location;
    private final Lifecycle lifecycle;
    private final Cluster cluster;
    private final StartupRetry retry;
    private final Clock clock = Clock.systemUTC();
    private final PrometheusMeterRegistry metrics = MetricsRegistry.registry();
    private final RoleHealth roles;
    private final Readiness readiness;

    private SingleRole(RoleName role, Configuration configuration, Location location, Lifecycle lifecycle) {
        this.role = role;
        this.configuration = configuration;
        this.settings = configuration.settings();
        this.location = location;
        this.lifecycle = lifecycle;
        this.cluster = Infrastructure.configuredCluster(settings);
        this.retry = StartupRetry.endless(lifecycle);
        this.roles = lifecycle.add(new RoleHealth(metrics));
        this.readiness = new Readiness(roles::health);
    }

    /** Returns once the role has started, however long its dependencies take. */
    public static void serve(RoleName role, Configuration configuration, Location location, Lifecycle lifecycle) {
        List<Check> missing = Infrastructure.missingFor(configuration.settings(), Set.of(role));
        if (!missing.isEmpty()) {
            throw new BadInputException(missing.get(0).sentence());
        }
        new SingleRole(role, configuration, location, lifecycle).serve();
    }

    private void serve() {
        Listener.requireFree(location.api(), "listen.api");
        roles.put(role, retry::health);
        lifecycle.add(configuration.watch());
        ProcessGauges.watchConfiguration(configuration, metrics);
        ProcessGauges.watchCertificate("api", location.api(), metrics);
        if (role != RoleName.API) {
            lifecycle.add(Listener.start(location.api(), Topics.MAX_BODY_BYTES, readiness, metrics));
        }
        Supplier<Health> health = switch (role) {
            case INGEST -> ingest()::health;
            case DEDUP -> dedup()::health;
            case LEDGER -> ledger()::health;
            case FORWARD -> forward();
            case API -> api();
        };
        TopicWatch topics = lifecycle.add(TopicWatch.start(cluster, settings.topics(), Set.of(role)));
        // Payments can be read without Kafka, so the api role stays ready.
        roles.put(role, role == RoleName.API ? health : () -> topics.orElse(health.get()));
        if (role == RoleName.INGEST || role == RoleName.API) {
            lifecycle.add(() -> {
                Listener.announceStop();
                Threads.sleep(settings.stopNotice());
            });
        }
        LOG.info("The {} role has started. Health and metrics are on {}.", role, location.api());
    }

    private Role ingest() {
        Listener.requireFree(location.webhooks(), "listen.webhooks");
        ProcessGauges.watchCertificate("webhooks", location.webhooks(), metrics);
        Listener placeholder = Listener.start(location.webhooks(), Topics.MAX_BODY_BYTES, readiness, new Starting());
        try (placeholder) {
            join(newInstanceName());
        }
        return lifecycle.add(new IngestService(location.webhooks(), configuration.sources(), cluster, metrics, clock));
    }

    private Role dedup() {
        DataFolder folder = lifecycle.add(DataFolder.open(location.data()));
        lifecycle.add(ProcessGauges.watchDisk(folder.path(), metrics));
        join(folder.instance());
        return lifecycle.add(new DedupStream(
                cluster,
                new DedupStream.Options(folder.privateFolder("dedup"), folder.instance(), settings.dedupRetention(), 1),
                metrics));
    }

    private Supplier<Health> forward() {
        String instance = newInstanceName();
        join(instance);
        Optional<Role> forwarder = context(instance).startForwarder();
        if (forwarder.isEmpty()) {
            LOG.info("No source has a forward setting and no merchant has webhooks, so there is nothing to forward");
            return () -> Health.UP;
        }
        return lifecycle.add(forwarder.get())::health;
    }

    /** Payments can be read without Kafka, so this waits only until a client for it can be built. */
    private Supplier<Health> api() {
        RoleContext context = context(newInstanceName());
        ApiRole.Started api;
        Listener placeholder =
                Listener.start(location.api(), Topics.MAX_BODY_BYTES, readiness, new Starting(), metrics);
        try (placeholder) {
            retry.until(() -> {
                try {
                    cluster.admin().close(Duration.ZERO);
                    return Health.UP;
                } catch (KafkaException e) {
                    return cluster.explain(e);
                }
            });
            api = ApiRole.start(context);
        }
        Role probe = lifecycle.add(new DatabaseProbe(context.database()));
        lifecycle.add(AllRoles.listen(location.api(), context, api.services()));
        return () -> probe.health().and(api.health().get());
    }

    private Role ledger() {
        String instance = newInstanceName();
        join(instance);
        lifecycle.add(() -> leave(cluster.topics().ledgerGroup(), instance));
        return lifecycle.add(context(instance).startLedger());
    }

    private RoleContext context(String instance) {
        return new RoleContext(
                configuration,
                cluster,
                settings.database().orElseThrow(),
                instance,
                metrics,
                clock,
                lifecycle,
                retry,
                roles::health);
    }

    /** Waits for the topics, then starts publishing this instance's health. */
    private void join(String instance) {
        retry.until(() -> TopicSetup.ensure(cluster, settings.topics(), Set.of(role)));
        InstanceReporter<Health, RoleReport> reporter = new InstanceReporter<>(
                cluster,
                RoleReport.TOPIC,
                instance,
                () -> requireNonNull(roles.health().get(role.toString())),
                now -> RoleReport.of(role, instance, now));
        lifecycle.add((AutoCloseable) reporter::signOff);
    }

    /** A static member stays in its consumer group after closing, so its partitions would be idle until its session timed out. */
    private void leave(String group, String instance) {
        Admin admin = cluster.admin();
        try {
            var options = new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(instance)));
            AdminCalls.answer(
                    admin.removeMembersFromConsumerGroup(group, options).all(), Duration.ofSeconds(3));
        } catch (KafkaException e) {
            LOG.debug("{} will time out of its group instead", instance, e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    /** Containers have their name in HOSTNAME, which helps an operator to find the instance. */
    private String newInstanceName() {
        String host = System.getenv().getOrDefault("HOSTNAME", "");
        return (host.matches("[\\w.-]{1,200}") ? host : role) + "-" + Tokens.random(4);
    }
}
