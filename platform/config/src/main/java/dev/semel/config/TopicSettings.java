package dev.semel.config;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The topics to use.
 *
 * @param replication empty means three replicas, or as many as the cluster has brokers
 * @param retentionGiven the retentions that the file states. Only those may shorten an existing topic's.
 */
public record TopicSettings(
        String prefix,
        int partitions,
        Optional<Integer> replication,
        Duration rawRetention,
        Duration cleanRetention,
        Set<String> retentionGiven) {
    static TopicSettings read(Section section) {
        Section retention = section.section("retention");
        return new TopicSettings(
                section.optional("prefix", Values::name).orElse("semel"),
                section.optional("partitions", Values.integer(1, 1_000)).orElse(4),
                section.optional("replication", Values.integer(1, 9)),
                retention.optional("raw", Values::duration).orElse(Duration.ofDays(90)),
                retention.optional("clean", Values::duration).orElse(Duration.ofDays(35)),
                Stream.of("raw", "clean").filter(retention::has).collect(Collectors.toUnmodifiableSet()));
    }
}
