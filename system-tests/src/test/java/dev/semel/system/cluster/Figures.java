package dev.semel.system.cluster;

import dev.semel.common.RoleName;
import dev.semel.testing.Machine;
import dev.semel.topics.AdminCalls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ReplicaInfo;
import org.apache.kafka.common.TopicPartition;

/** What a run measured, as the tables of docs/faults.md and docs/sizing.md. */
public final class Figures {
    private final Map<Fault, List<Duration>> recoveries = new EnumMap<>(Fault.class);
    private final Instant start = Instant.now();

    public void recovered(Fault fault, Duration time) {
        recoveries.computeIfAbsent(fault, kind -> new ArrayList<>()).add(time);
        System.out.printf(Locale.ROOT, "%s %s: booking again after %.1f s%n", Instant.now(), fault, seconds(time));
    }

    public String text(Site site, Damage damage) {
        Provider provider = site.provider();
        StringBuilder text =
                new StringBuilder("%d deliveries of %d events for %d payments, %d retries and %d faults in %d s%n%s%n%n"
                        .formatted(
                                provider.deliveries(),
                                provider.acknowledged().size(),
                                provider.paid().size(),
                                provider.retries(),
                                recoveries.values().stream()
                                        .mapToInt(List::size)
                                        .sum(),
                                Duration.between(start, Instant.now()).toSeconds(),
                                damage));
        text.append("| Fault | Times | Median, s | Longest, s |\n| --- | ---: | ---: | ---: |\n");
        recoveries.forEach((fault, times) -> {
            List<Duration> sorted = times.stream().sorted().toList();
            Duration median = sorted.get(sorted.size() / 2)
                    .plus(sorted.get((sorted.size() - 1) / 2))
                    .dividedBy(2);
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %d | %.1f | %.1f |%n",
                    fault.description(),
                    sorted.size(),
                    seconds(median),
                    seconds(sorted.get(sorted.size() - 1))));
        });
        text.append("\n| Where | Bytes per event |\n| --- | ---: |\n");
        bytes(site)
                .forEach((where, bytes) -> text.append("| %s | %d |%n"
                        .formatted(where, bytes / provider.acknowledged().size())));
        return text.toString();
    }

    private static Map<String, Long> bytes(Site site) {
        Map<String, Long> bytes =
                new TreeMap<>(Map.of("bodies delivered", site.provider().bytes()));
        String prefix = site.semel().cluster().topics().prefix() + ".";
        AdminCalls.answer(site.backends().admin().describeLogDirs(List.of(0)).allDescriptions())
                .get(0)
                .values()
                .forEach(folder -> folder.replicaInfos().forEach((TopicPartition partition, ReplicaInfo replica) -> {
                    if (partition.topic().startsWith(prefix)) {
                        bytes.merge("topic " + partition.topic().substring(prefix.length()), replica.size(), Long::sum);
                    }
                }));
        site.database()
                .snapshot(sql -> sql.map(
                        "SELECT relname, pg_total_relation_size(oid) AS size FROM pg_class WHERE relnamespace = 'semel'::regnamespace AND relkind = 'r'",
                        String.class,
                        Long.class))
                .forEach((table, size) -> {
                    bytes.put("table " + table, size);
                    bytes.merge("all tables", size, Long::sum);
                });
        bytes.put("state store", storeBytes(site.all(RoleName.DEDUP)));
        return bytes;
    }

    /** Of the fullest instance, which with a standby has all of it. Stopping them writes their stores out. */
    private static long storeBytes(List<Instance> instances) {
        instances.forEach(instance -> instance.process().stop());
        return instances.stream()
                .mapToLong(instance -> Machine.io(() -> {
                    try (Stream<Path> files = Files.walk(instance.data())) {
                        return files.filter(file -> file.toString().endsWith(".sst"))
                                .mapToLong(file -> file.toFile().length())
                                .sum();
                    }
                }))
                .max()
                .orElseThrow();
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
