package dev.semel.ledger.outbox;

import dev.semel.common.BackgroundLoop;
import dev.semel.database.Sql;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;

/** Detects a database restored from a backup, by comparing its outbox round with Kafka's. It may lack payments that were made. */
public final class RestoreDetector implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Topics topics;
    private final Admin admin;
    private final BackgroundLoop schedule;

    /** Until Kafka has answered once, the database is treated as possibly restored. */
    private volatile long publishedRounds = Long.MAX_VALUE;

    public RestoreDetector(Cluster cluster) {
        topics = cluster.topics();
        admin = cluster.admin();
        look();
        schedule = BackgroundLoop.every(Duration.ofSeconds(1), "restore-watch", this::look);
    }

    private void look() {
        try {
            OffsetAndMetadata receipt = AdminCalls.answer(
                            admin.listConsumerGroupOffsets(ChangesTopic.name(topics))
                                    .partitionsToOffsetAndMetadata(),
                            PATIENCE)
                    .get(ChangesTopic.receiptPlace(topics));
            publishedRounds = receipt == null ? 0 : receipt.offset();
        } catch (KafkaException e) {
            LoggerFactory.getLogger(RestoreDetector.class).debug("Kafka's last answer stands", e);
        }
    }

    public boolean isCurrent(Sql sql) {
        long published = publishedRounds;
        RelayState state = RelayState.read(sql);
        // Kafka commits a round just before the database does.
        return state.catchingUpTo().isEmpty() && state.rounds() >= published - 1;
    }

    @Override
    public void close() {
        schedule.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }
}
