package dev.semel.ledger.outbox;

import dev.semel.common.BackgroundLoop;
import dev.semel.database.Sql;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;

/** Detects a database restored from a backup, by comparing its outbox round with Kafka's. It may lack payments that were made. */
public final class RestoreDetector implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final Topics topics;
    private final Admin admin;
    private final BackgroundLoop schedule;

    /** Until Kafka has answered once, no database counts as recent. */
    private volatile ChangesTopic.Receipt published = new ChangesTopic.Receipt(Long.MAX_VALUE, "", List.of());

    public RestoreDetector(Cluster cluster) {
        topics = cluster.topics();
        admin = cluster.admin();
        readLastRound();
        schedule = BackgroundLoop.every(Duration.ofSeconds(1), "restore-watch", this::readLastRound);
    }

    private void readLastRound() {
        try {
            OffsetAndMetadata receipt = AdminCalls.answer(
                            admin.listConsumerGroupOffsets(ChangesTopic.name(topics))
                                    .partitionsToOffsetAndMetadata(),
                            TIMEOUT)
                    .get(ChangesTopic.receiptPlace(topics));
            published = receipt == null ? new ChangesTopic.Receipt(0, "", List.of()) : ChangesTopic.Receipt.of(receipt);
        } catch (KafkaException e) {
            LoggerFactory.getLogger(RestoreDetector.class).debug("Kafka's last answer stands", e);
        }
    }

    public boolean isCurrent(Sql sql) {
        ChangesTopic.Receipt receipt = published;
        RelayState state = RelayState.read(sql);
        if (state.rounds() == receipt.round() - 1) {
            // Kafka commits a round just before the database does. A backup that is one round old lacks its changes.
            if (Outbox.withRows(sql, receipt.rows()).digest().equals(receipt.digest())) {
                return state.catchingUpTo().isEmpty();
            }
            // The relay may have finished the round since the first read.
            state = RelayState.read(sql);
        }
        return state.catchingUpTo().isEmpty() && state.rounds() >= receipt.round();
    }

    @Override
    public void close() {
        schedule.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }
}
