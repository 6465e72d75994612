package dev.semel.embedded;

import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.internals.Exit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A single real Kafka broker inside this JVM, which syncs every record before acknowledging it. */
public final class EmbeddedKafka implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedKafka.class);
    private static final String PORT_SETTING = "embedded.kafka-port";

    private final FolderLock lock;
    private final KafkaNode server;
    private final int port;
    private boolean closed;

    private EmbeddedKafka(FolderLock lock, KafkaNode server, int port) {
        this.lock = lock;
        this.server = server;
        this.port = port;
    }

    /**
     * Starts the broker kept in the folder, or a new one, and returns once it serves requests.
     *
     * @param port the port for clients, or 0 for any free one
     * @throws EmbeddedException if it cannot start
     */
    public static EmbeddedKafka start(Path folder, int port) {
        FolderLock lock = FolderLock.acquire(folder);
        try {
            Loopback.requireFree(port, PORT_SETTING);
            Path data = lock.folder().resolve("data");
            boolean ranBefore = Files.exists(data);
            KafkaStorage.prepare(data);
            Exit.setHaltProcedure((status, message) -> {
                LOG.error(
                        "Kafka cannot write to {}, so Semel stops. If the disk is full, free some space and start again.",
                        data);
                Runtime.getRuntime().halt(status);
            });
            if (ranBefore) {
                LastRun.end(data);
            }
            ServerSocketChannel clients = Loopback.listen(port, PORT_SETTING);
            int clientPort = Loopback.portOf(clients);
            KafkaNode server = KafkaNode.withBroker(data, clients);
            LOG.info("Kafka is listening on {}:{}", Loopback.HOST, clientPort);
            return new EmbeddedKafka(lock, server, clientPort);
        } catch (Exception e) {
            lock.release();
            throw e instanceof EmbeddedException clear
                    ? clear
                    : new EmbeddedException("Kafka could not start in " + lock.folder(), e);
        }
    }

    public String bootstrapServers() {
        return Loopback.HOST + ":" + port;
    }

    /** Stops the broker and keeps its data. Closing again does nothing. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            server.close();
        } finally {
            lock.release();
        }
    }
}
