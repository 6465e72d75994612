package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.sandbox.Paid;
import dev.semel.system.cluster.SmallDisk;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.Traffic;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** {@code semel up} with its embedded servers, killed and started again. */
class CrashTest {
    @Test
    void everyAcknowledgedEventIsBookedOnceAfterKillsUnderLoad() {
        try (Deployment semel = Deployment.embedded().start()) {
            Traffic traffic = new Traffic(9, 1_200);
            AtomicInteger acknowledged = new AtomicInteger();
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> traffic.send(
                    delivery -> semel.deliver(delivery.gateway(), delivery.webhook()), acknowledged::incrementAndGet));

            for (int quarter : List.of(1, 2)) {
                soon().until(() -> acknowledged.get() > traffic.deliveries().size() * quarter / 4);
                semel.program().kill();
                assertThat(acknowledged.get())
                        .as("killed under load")
                        .isLessThan(traffic.deliveries().size());
                semel.start();
            }
            sending.join();
            semel.drain();

            Traffic.assertBooks(semel, traffic.paid());
            List<ConsumerRecord<byte[], byte[]>> clean = semel.records(Topics::clean);
            assertThat(clean.stream()
                            .map(record -> Envelope.of(record).eventId())
                            .sorted()
                            .toList())
                    .isEqualTo(traffic.eventIds().stream().sorted().toList());
            assertThat(clean.stream()
                            .collect(Collectors.groupingBy(
                                    record -> new String(record.key(), UTF_8),
                                    Collectors.mapping(ConsumerRecord::partition, Collectors.toSet())))
                            .values())
                    .allMatch(partitions -> partitions.size() == 1);
            assertThat(semel.all("/admin/cases")).isEmpty();
        }
    }

    @Test
    void fullDiskUnderTheBrokerStopsSemelAndLosesNothing() {
        try (Deployment semel = Deployment.embedded()) {
            Optional<SmallDisk> mounted = SmallDisk.mountAt(semel.folder().resolve("data/kafka"));
            org.junit.jupiter.api.Assumptions.assumeTrue(
                    mounted.isPresent(), "This machine lets the test mount no file system");
            try (SmallDisk disk = mounted.get()) {
                Traffic before = new Traffic(1, 50).sendTo(semel.start());
                disk.fill();
                CompletableFuture<Traffic> during =
                        CompletableFuture.supplyAsync(() -> new Traffic(2, 100).sendTo(semel));

                Program.Result halted = semel.program().finish();
                disk.free();
                semel.start();

                assertThat(halted.status()).isEqualTo(1);
                assertThat(halted.error()).contains("If the disk is full");
                List<Paid> paid = Stream.concat(before.paid().stream(), during.join().paid().stream())
                        .toList();
                semel.drain();
                Traffic.assertBooks(semel, paid);
                semel.program().stop();
            }
        }
    }
}
