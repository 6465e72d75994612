package dev.semel.embedded;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;

/** The configuration of a lone broker that is its own controller. */
final class KafkaSettings {
    static final int NODE_ID = 1;
    static final String CLIENT_LISTENER = "PLAINTEXT";
    static final String CONTROLLER_LISTENER = "CONTROLLER";

    private static final int MEBIBYTE = 1 << 20;

    private final Properties properties = new Properties();

    private KafkaSettings() {}

    static Properties of(Path data, int clientPort, int controllerPort) {
        KafkaSettings settings = new KafkaSettings();
        settings.set("log.dirs", data);
        settings.listenOn(Loopback.HOST + ":" + clientPort, Loopback.HOST + ":" + controllerPort);
        settings.standAlone();
        settings.loseNothing();
        settings.restartQuickly();
        settings.staySmall();
        settings.stayQuiet();
        return settings.properties;
    }

    /** For a controller without a broker. It fences the last broker at once. */
    static Properties ofControllerAlone(Path data, int controllerPort) {
        String address = Loopback.HOST + ":" + controllerPort;
        KafkaSettings settings = new KafkaSettings();
        settings.set("log.dirs", data);
        settings.set("process.roles", "controller");
        settings.set("node.id", NODE_ID);
        settings.set("listeners", CONTROLLER_LISTENER + "://" + address);
        settings.set("controller.listener.names", CONTROLLER_LISTENER);
        settings.set("controller.quorum.voters", NODE_ID + "@" + address);
        settings.set("broker.session.timeout.ms", 100);
        settings.set("broker.heartbeat.interval.ms", 10);
        return settings.properties;
    }

    private void listenOn(String clients, String controller) {
        set("listeners", "%s://%s,%s://%s".formatted(CLIENT_LISTENER, clients, CONTROLLER_LISTENER, controller));
        set("advertised.listeners", CLIENT_LISTENER + "://" + clients);
        set("controller.listener.names", CONTROLLER_LISTENER);
        // A static quorum stores no address, so the controller's port may change between starts.
        set("controller.quorum.voters", NODE_ID + "@" + controller);
        set("message.max.bytes", 4 * MEBIBYTE);
        // The system sizes them. Kafka's fixed buffers hold about one loopback segment, and a dropped one costs 200 ms.
        set("socket.send.buffer.bytes", -1);
        set("socket.receive.buffer.bytes", -1);
    }

    private void standAlone() {
        set("process.roles", "broker,controller");
        set("node.id", NODE_ID);
        set("offsets.topic.replication.factor", 1);
        set("transaction.state.log.replication.factor", 1);
        set("transaction.state.log.min.isr", 1);
        set("share.coordinator.state.topic.replication.factor", 1);
        set("share.coordinator.state.topic.min.isr", 1);
    }

    private void loseNothing() {
        // With no replicas, only the disk stands behind an acknowledgement. Internal topics inherit this.
        set("log.flush.interval.messages", 1);
        // A running broker must never lose its partitions, by a missed heartbeat or by stopping: see LastRun.
        set("broker.session.timeout.ms", Duration.ofDays(20).toMillis());
        set("controlled.shutdown.enable", false);
        set("auto.create.topics.enable", false);
        set("offsets.retention.minutes", Duration.ofDays(36_500).toMinutes());
    }

    private void restartQuickly() {
        set("group.initial.rebalance.delay.ms", 0);
        set("group.min.session.timeout.ms", 6000);
        set("group.consumer.min.session.timeout.ms", 6000);
        set("group.streams.min.session.timeout.ms", 6000);
        // A transaction left open by a crash holds back every read_committed reader until it is aborted.
        set("transaction.abort.timed.out.transaction.cleanup.interval.ms", 2000);
        // A lone broker ends a transaction within milliseconds, and the next one waits for that.
        set("add.partitions.to.txn.retry.backoff.ms", 5);
        set("server.max.startup.time.ms", Duration.ofMinutes(10).toMillis());
    }

    private void staySmall() {
        set("offsets.topic.num.partitions", 2);
        set("transaction.state.log.num.partitions", 2);
        set("share.coordinator.state.topic.num.partitions", 1);
        set("num.network.threads", 2);
        set("num.io.threads", 4);
        set("background.threads", 2);
        set("group.coordinator.threads", 1);
        set("log.cleaner.dedupe.buffer.size", 16 * MEBIBYTE);
        // Recovery after a crash rereads the newest segment of every partition.
        set("log.segment.bytes", 128 * MEBIBYTE);
        set("log.index.size.max.bytes", MEBIBYTE);
        // Each sync of a partition syncs its two indexes too, which costs little while they are unchanged.
        set("log.index.interval.bytes", MEBIBYTE / 4);
    }

    private void stayQuiet() {
        set("broker.heartbeat.interval.ms", 5_000);
        // By default the controller writes and syncs an empty record twice a second, for the sake of followers.
        set("metadata.max.idle.interval.ms", 0);
    }

    private void set(String name, Object value) {
        properties.setProperty(name, value.toString());
    }
}
