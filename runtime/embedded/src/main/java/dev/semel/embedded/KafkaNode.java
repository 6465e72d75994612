package dev.semel.embedded;

import static java.util.Objects.requireNonNull;

import com.yammer.metrics.core.Metric;
import com.yammer.metrics.core.MetricName;
import com.yammer.metrics.core.MetricsRegistryListener;
import com.yammer.metrics.core.Stoppable;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A running controller, with or without its broker. It listens on sockets that are bound beforehand, because a port
 * that was only found to be free may be taken before Kafka gets to it.
 */
final class KafkaNode implements AutoCloseable {
    static {
        // Each of the broker's hundreds of meters would wake a thread every five seconds, for rates that nobody reads.
        KafkaYammerMetrics.defaultRegistry().addListener(new MetricsRegistryListener() {
            @Override
            public void onMetricAdded(MetricName name, Metric metric) {
                if (metric instanceof Stoppable ticking) {
                    ticking.stop();
                }
            }

            @Override
            public void onMetricRemoved(MetricName name) {}
        });
    }

    private final ControllerServer controller;
    private final @Nullable BrokerServer broker;

    private KafkaNode(Properties settings, Map<String, ServerSocketChannel> listeners) {
        KafkaConfig config = KafkaConfig.fromProps(settings, false);
        var storage = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
        SharedServer shared = new SharedServer(
                config,
                storage._1(),
                Time.SYSTEM,
                Server.initializeMetrics(
                        config, Time.SYSTEM, storage._1().clusterId().orElseThrow()),
                CompletableFuture.completedFuture(
                        QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
                List.of(),
                new StandardFaultHandlerFactory(),
                (name, address, backlog, bufferSize) -> requireNonNull(listeners.get(name)));
        controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), storage._2());
        broker = listeners.containsKey(KafkaSettings.CLIENT_LISTENER) ? new BrokerServer(shared) : null;
    }

    static KafkaNode controllerAlone(Path data) {
        ServerSocketChannel socket = Loopback.listenAnywhere();
        return start(
                KafkaSettings.ofControllerAlone(data, Loopback.portOf(socket)),
                Map.of(KafkaSettings.CONTROLLER_LISTENER, socket));
    }

    static KafkaNode withBroker(Path data, ServerSocketChannel clients) {
        ServerSocketChannel socket = Loopback.listenAnywhere();
        return start(
                KafkaSettings.of(data, Loopback.portOf(clients), Loopback.portOf(socket)),
                Map.of(KafkaSettings.CLIENT_LISTENER, clients, KafkaSettings.CONTROLLER_LISTENER, socket));
    }

    private static KafkaNode start(Properties settings, Map<String, ServerSocketChannel> listeners) {
        try {
            KafkaNode node = new KafkaNode(settings, listeners);
            node.startUp();
            return node;
        } catch (RuntimeException e) {
            listeners.forEach((name, socket) -> Utils.closeQuietly(socket, name));
            throw e;
        }
    }

    private void startUp() {
        try {
            controller.startup();
            if (broker != null) {
                broker.startup();
            }
        } catch (RuntimeException e) {
            // A broker that fails to start leaves its controller running.
            close();
            throw e;
        }
    }

    MetadataImage metadata() {
        return controller.metadataCache().currentImage();
    }

    /** Returns once both have stopped. */
    @Override
    public void close() {
        if (broker != null) {
            broker.shutdown();
        }
        controller.shutdown();
    }
}
