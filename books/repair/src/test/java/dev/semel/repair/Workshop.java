package dev.semel.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.booking.Repeats;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.ledger.position.Position;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.testing.ledger.TestTopics;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import dev.semel.topics.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A ledger that has booked all that its topics hold, and the repair jobs to run on it. */
final class Workshop implements AutoCloseable {
    final TestLedger ledger;
    final TestTopics topics;
    private final Admin admin;

    Workshop(TestConfig config) {
        config.section("/topics").put("partitions", 2);
        ledger = new TestLedger(config);
        topics = new TestTopics(ledger);
        admin = topics.cluster().admin();
    }

    /** Leaves the topics, the ledger and both stages' positions as the pipeline would. */
    void book(Object... stripeEvents) {
        for (ConsumerRecord<byte[], byte[]> record : topics.publish("stripe", stripeEvents)) {
            if (Verdict.of(record.headers()) == Verdict.CONFLICT) {
                Repeats repeats = new Repeats();
                repeats.conflict(new EventReader(ledger.sources()).read(record, Envelope.of(record), Cause.WEBHOOK));
                ledger.books().database().run(sql -> repeats.write(sql, Instant.now()));
            } else {
                ledger.book(List.of(record));
            }
            ledger.books().database().run(sql -> {
                sql.update(
                        "DELETE FROM positions WHERE topic = ? AND partition = ?", record.topic(), record.partition());
                new Position(record.topic(), record.partition(), "", record.offset() + 1, null, null)
                        .insertIfMissing(sql);
            });
        }
        Topics names = topics.cluster().topics();
        Map<TopicPartition, OffsetAndMetadata> read = new HashMap<>();
        AdminCalls.endOffsets(admin, AdminCalls.partitions(admin, names.raw()), Duration.ofMinutes(1))
                .forEach((partition, end) -> read.put(partition, new OffsetAndMetadata(end)));
        AdminCalls.answer(
                admin.alterConsumerGroupOffsets(names.dedupGroup(), read).all());
    }

    JsonNode verify() {
        return ledger.result(
                VerifyJob.KIND, new VerifyJob(topics.cluster(), ledger.books().database()), new VerifyJob.Request());
    }

    void assertWhole() {
        JsonNode proof = verify();
        assertThat(proof.path("problems")).isEmpty();
        assertThat(proof.path("payments").asLong()).isPositive();
    }

    /** Takes the fields of a request that differ from a plain replay of the clean topic. */
    JsonNode replay(Map<String, ?> fields) {
        return ledger.result(ReplayJob.KIND, replayJob(), replayRequest(fields));
    }

    Job<?, ?> tryReplay(Map<String, ?> fields) {
        return ledger.run(ReplayJob.KIND, replayJob(), replayRequest(fields));
    }

    private ReplayJob replayJob() {
        return new ReplayJob(
                topics.cluster(),
                ledger.books(),
                ledger.sources(),
                (sql, topic, records, only) -> fail("Nothing is forwarded here"));
    }

    private static ReplayRequest replayRequest(Map<String, ?> fields) {
        ObjectNode request = Json.object().put("from", "clean");
        request.setAll((ObjectNode) Json.tree(fields));
        return Json.read(request.toString(), ReplayRequest.class);
    }

    /** Without a reason the case is retried. The cases here need nothing of the payments API or the forwarder. */
    JsonNode decide(JsonNode found, String reason, CaseResolver.Decision decision, boolean dryRun) {
        CaseResolver resolver = new CaseResolver(topics.cluster(), ledger.books(), ledger.sources(), null);
        return ledger.result(
                CaseJob.KIND,
                new CaseJob(ledger.books(), resolver),
                new CaseJob.Request(List.of(found.path("id").asText()), null, null, reason, decision, dryRun));
    }

    @Override
    public void close() {
        admin.close();
        topics.close();
        ledger.close();
    }
}
