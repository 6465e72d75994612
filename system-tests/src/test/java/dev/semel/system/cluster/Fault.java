package dev.semel.system.cluster;

import dev.semel.common.RoleName;
import dev.semel.common.Threads;
import dev.semel.testing.Machine;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** What can go wrong. The time to recover runs from the end of {@link #strike} until new payments are booked. */
public enum Fault {
    KILL_INGEST("`kill -9` of an ingest instance"),
    KILL_DEDUP("`kill -9` of a dedup instance"),
    KILL_LEDGER("`kill -9` of a ledger instance"),
    KILL_FORWARD("`kill -9` of a forward instance, until events are forwarded"),
    KILL_API("`kill -9` of the api instance"),
    KILL_LEADER("`kill -9` of a partition's leader"),
    KILL_DATABASE("`kill -9` of PostgreSQL"),
    FREEZE_DEDUP("A dedup instance frozen past its group's timeout"),
    FREEZE_LEDGER("A ledger instance frozen past its group's timeout"),
    DELETE_STATE("Every dedup instance killed, and its folder deleted"),
    SCALE_UP("One more instance of ingest, dedup and ledger"),
    SCALE_DOWN("One fewer of each, by SIGTERM"),
    KAFKA_AWAY("All brokers frozen, counted from their return"),
    OUTPUT_REFUSED("The clean topic refuses writes, counted from its mending"),
    FULL_DISK("PostgreSQL's disk full, counted from its freeing");

    private static final Duration PAST_GROUP_TIMEOUT = Duration.ofSeconds(12);
    /** No event fits, and a transaction's marker does. A broker that refuses its own marker never sends it again. */
    private static final int ROOM_FOR_A_MARKER = 150;

    private static final List<RoleName> SCALED = List.of(RoleName.INGEST, RoleName.DEDUP, RoleName.LEDGER);

    private final String description;

    Fault(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** Rounds of every kind that this machine allows, each in an order of its own. No round scales down before it scales up. */
    public static List<Fault> schedule(long seed, int atLeast, Backends backends) {
        Random random = new Random(seed);
        List<Fault> schedule = new ArrayList<>();
        do {
            List<Fault> round = new ArrayList<>(List.of(values()));
            round.removeIf(
                    fault -> fault == FULL_DISK && backends.databaseDisk().isEmpty());
            Collections.shuffle(round, random);
            if (round.indexOf(SCALE_DOWN) < round.indexOf(SCALE_UP)) {
                Collections.swap(round, round.indexOf(SCALE_DOWN), round.indexOf(SCALE_UP));
            }
            schedule.addAll(
                    schedule.isEmpty() ? round : round.subList(0, Math.min(round.size(), atLeast - schedule.size())));
        } while (schedule.size() < atLeast);
        return schedule;
    }

    /** Does the harm, and answers with what is left to undo once Semel has got round it. */
    public Runnable strike(Site site, Duration kafkaAway) {
        return switch (this) {
            case KILL_INGEST -> restart(site.any(RoleName.INGEST));
            case KILL_DEDUP -> restart(site.any(RoleName.DEDUP));
            case KILL_LEDGER -> restart(site.any(RoleName.LEDGER));
            case KILL_FORWARD -> restart(site.any(RoleName.FORWARD));
            case KILL_API -> restart(site.any(RoleName.API));
            case KILL_LEADER -> killLeader(site);
            case KILL_DATABASE -> killDatabase(site.backends());
            case FREEZE_DEDUP -> freeze(site.any(RoleName.DEDUP).process());
            case FREEZE_LEDGER -> freeze(site.any(RoleName.LEDGER).process());
            case DELETE_STATE -> deleteState(site.all(RoleName.DEDUP));
            case SCALE_UP -> scaleUp(site);
            case SCALE_DOWN -> scaleDown(site);
            case KAFKA_AWAY -> takeAway(site.backends().brokers(), kafkaAway);
            case OUTPUT_REFUSED -> refuseOutput(site);
            case FULL_DISK -> fillDisk(site);
        };
    }

    public void awaitRecovery(Site site) {
        if (this == KILL_FORWARD) {
            site.awaitForwarding();
        } else {
            site.awaitBooking();
        }
    }

    private static Runnable restart(Instance instance) {
        instance.process().kill();
        instance.process().start();
        return Fault::nothing;
    }

    private static Runnable killLeader(Site site) {
        Topics topics = site.semel().cluster().topics();
        String topic = site.pick(List.of(topics.raw(), topics.clean(), topics.dedupChangelog()));
        Child leader = site.backends()
                .brokers()
                .get(site.pick(AdminCalls.describe(site.backends().admin(), topic)
                                .partitions())
                        .leader()
                        .id());
        leader.kill();
        return leader::start;
    }

    private static Runnable killDatabase(Backends backends) {
        ProcessHandle server = backends.database().orElseThrow();
        Stream.concat(Stream.of(server), server.descendants()).toList().forEach(ProcessHandle::destroyForcibly);
        CompletableFuture<Void> restarting = CompletableFuture.runAsync(backends::startDatabase);
        return restarting::join;
    }

    /** It wakes as a zombie, in the middle of work that another instance has done since. */
    private static Runnable freeze(Child process) {
        process.signal("STOP");
        CompletableFuture<Void> expired =
                new CompletableFuture<Void>().completeOnTimeout(null, PAST_GROUP_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        return () -> {
            expired.join();
            process.signal("CONT");
        };
    }

    /** Of all instances, so that no standby copy is left. */
    private static Runnable deleteState(List<Instance> instances) {
        instances.forEach(instance -> instance.process().kill());
        instances.forEach(instance -> Machine.delete(instance.data()));
        instances.forEach(instance -> instance.process().start());
        return Fault::nothing;
    }

    private static Runnable scaleUp(Site site) {
        SCALED.forEach(site::add);
        site.awaitWhole();
        return Fault::nothing;
    }

    private static Runnable scaleDown(Site site) {
        SCALED.forEach(site::retire);
        return Fault::nothing;
    }

    private static Runnable takeAway(List<Child> brokers, Duration away) {
        brokers.forEach(broker -> broker.signal("STOP"));
        Threads.sleep(away);
        brokers.forEach(broker -> broker.signal("CONT"));
        return Fault::nothing;
    }

    /** The store's changelog goes on taking writes, so an event can be marked as seen and never sent on. */
    private static Runnable refuseOutput(Site site) {
        long stops = timesDedupStopped(site);
        limitSize(site, ROOM_FOR_A_MARKER);
        Instance.eventually().alias("dedup meets the refusal").until(() -> timesDedupStopped(site) > stops);
        limitSize(site, Topics.MAX_RECORD_BYTES);
        return Fault::nothing;
    }

    private static long timesDedupStopped(Site site) {
        return site.all(RoleName.DEDUP).stream()
                .flatMap(instance -> instance.process().output().lines())
                .filter(line -> line.contains("Deduplication stopped"))
                .count();
    }

    private static void limitSize(Site site, int bytes) {
        ConfigResource clean = new ConfigResource(
                ConfigResource.Type.TOPIC, site.semel().cluster().topics().clean());
        AlterConfigOp change = new AlterConfigOp(
                new ConfigEntry("max.message.bytes", Integer.toString(bytes)), AlterConfigOp.OpType.SET);
        AdminCalls.answer(site.backends()
                .admin()
                .incrementalAlterConfigs(Map.of(clean, List.of(change)))
                .all());
    }

    private static Runnable fillDisk(Site site) {
        SmallDisk disk = site.backends().databaseDisk().orElseThrow();
        disk.fill();
        Instance.eventually()
                .alias("the ledger meets the full disk")
                .until(() -> !site.all(RoleName.LEDGER).stream().allMatch(Instance::isReady));
        Threads.sleep(Duration.ofSeconds(3));
        disk.free();
        // PostgreSQL gives up if its log cannot be written, and a service manager would start it again.
        Threads.sleep(Duration.ofMillis(200));
        if (site.backends().database().isEmpty()) {
            site.backends().startDatabase();
        }
        return Fault::nothing;
    }

    private static void nothing() {}
}
