package dev.semel.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.OutageException;
import dev.semel.common.RoleName;
import dev.semel.database.Database;
import dev.semel.system.rig.Deployment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Semel's roles as processes on the backends, with a provider sending to them. */
public final class Site implements AutoCloseable {
    private final Backends backends;
    private final Map<String, String> environment;
    private final Deployment semel = Deployment.embedded();
    private final List<Instance> instances = new CopyOnWriteArrayList<>();
    private final Random random;
    private final long seed;
    private final Database database;
    private final ShopHandler handler = new ShopHandler();
    private Provider provider;

    /** {@code jar} is Semel's, or a sabotaged one. */
    public Site(Backends backends, Path jar, long seed) {
        this.backends = backends;
        this.environment = Map.of("SEMEL_JAR", jar.toString());
        this.seed = seed;
        this.random = new Random(seed);
        semel.section("/kafka").put("bootstrap.servers", backends.servers().kafka());
        semel.section("/listen").put("stop-notice", "1s");
        semel.useDatabase(backends.servers().newDatabase());
        database = new Database(semel.database(), "test", 1);
    }

    /** Call it before any role is added. */
    public void forwardOneSource() {
        semel.section("/sources/" + Deployment.sourceOf(Provider.PROBED) + "/forward")
                .put("url", handler.url())
                .put("secret", Deployment.SECRET);
    }

    public void add(RoleName... roles) {
        Stream.of(roles).forEach(role -> instances.add(Instance.start(role, semel, environment)));
    }

    /** Stops the role's oldest instance with SIGTERM. */
    void retire(RoleName role) {
        Instance oldest = all(role).get(0);
        instances.remove(oldest);
        try (oldest) {
            assertThat(oldest.process().stop()).as(oldest.process()::output).isZero();
        }
    }

    public void startTraffic(int perSecond) {
        awaitWhole();
        provider = new Provider(
                seed,
                perSecond,
                () -> all(RoleName.INGEST).stream().map(Instance::webhookPort).toList());
        awaitBooking();
    }

    /** Until every process is ready, and every replica in sync. */
    public void awaitWhole() {
        instances.forEach(Instance::awaitReady);
        backends.awaitReplicas();
    }

    /** Until payments that are made now have reached the ledger. */
    public void awaitBooking() {
        List<String> events = provider.probe();
        Instance.eventually()
                .alias("new payments are booked")
                .ignoreExceptionsInstanceOf(OutageException.class)
                .until(() -> database.transaction(
                                sql -> sql.number("SELECT count(*) FROM events WHERE event_id = ANY(?)", events))
                        == events.size());
    }

    /** Until the handler has every event of its source that is acknowledged by now, and some new ones. */
    public void awaitForwarding() {
        provider.probe();
        List<String> events = provider.acknowledged().entrySet().stream()
                .filter(event -> event.getValue() == Provider.PROBED)
                .map(Map.Entry::getKey)
                .toList();
        Instance.eventually().alias("every event is forwarded").until(() -> handler.hasAll(events));
    }

    List<Instance> all(RoleName role) {
        return instances.stream().filter(instance -> instance.role() == role).toList();
    }

    Instance any(RoleName role) {
        return pick(all(role));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Backends backends() {
        return backends;
    }

    Database database() {
        return database;
    }

    public Deployment semel() {
        return semel;
    }

    public Provider provider() {
        return provider;
    }

    @Override
    public void close() {
        if (provider != null) {
            provider.close();
        }
        instances.forEach(Instance::close);
        handler.close();
        database.close();
        semel.close();
    }
}
