package dev.semel.topics;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import dev.semel.common.RoleName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * What a role must be allowed to do to one of Kafka's resources.
 *
 * @param without what the role cannot do without it; null if it cannot run at all
 */
public record Grant(
        ResourcePattern resource,
        List<AclOperation> operations,
        @Nullable String without) {
    Grant(ResourcePattern resource, List<AclOperation> operations) {
        this(resource, operations, null);
    }

    private Grant optional(String lost) {
        return new Grant(resource, operations, lost);
    }

    /** The topics that these roles can run without, and what they then cannot do. */
    static Map<String, String> optionalTopicsOf(Set<RoleName> roles, Topics topics) {
        List<Grant> grants =
                roles.stream().flatMap(role -> of(role, topics).stream()).toList();
        Map<String, String> optional = new HashMap<>();
        for (Grant grant : grants) {
            if (grant.without() != null) {
                optional.put(grant.resource().name(), grant.without());
            }
        }
        grants.stream()
                .filter(grant -> grant.without() == null)
                .forEach(grant -> optional.remove(grant.resource().name()));
        return optional;
    }

    /** All that the role needs, once its topics exist. */
    public static List<Grant> of(RoleName role, Topics topics) {
        return switch (role) {
            case INGEST ->
                List.of(
                        topic(topics.raw(), WRITE),
                        topic(topics.activity(), READ, WRITE),
                        topic(topics.roleHealth(), WRITE));
            case DEDUP ->
                List.of(
                        topic(topics.raw(), READ),
                        topic(topics.clean(), WRITE),
                        topic(topics.repeats(), WRITE),
                        topic(topics.dedupChangelog(), READ, WRITE),
                        topic(topics.roleHealth(), WRITE),
                        group(topics.dedupGroup(), READ),
                        prefix(ResourceType.TRANSACTIONAL_ID, topics.dedupTransactions(), WRITE));
            case LEDGER ->
                List.of(
                        topic(topics.clean(), READ),
                        topic(topics.repeats(), READ),
                        topic(topics.changes(), READ, WRITE),
                        topic(topics.roleHealth(), WRITE),
                        prefix(ResourceType.GROUP, topics.ledgerGroup(), READ),
                        prefix(ResourceType.TRANSACTIONAL_ID, topics.ledgerGroup(), WRITE));
            case FORWARD ->
                List.of(
                        topic(topics.clean(), READ),
                        topic(topics.roleHealth(), WRITE),
                        topic(topics.forwardLog(), READ, WRITE)
                                .optional(
                                        "Forwarding works, but after a restore it cannot tell what was sent since the backup."),
                        topic(topics.raw(), READ)
                                .optional("Forwarding works, but not for events that the clean topic no longer holds."),
                        topic(topics.changes(), READ).optional("Forwarding works, but a merchant's webhooks do not."));
            case API ->
                List.of(
                        topic(topics.raw(), READ, WRITE),
                        topic(topics.clean(), READ),
                        topic(topics.repeats(), READ),
                        topic(topics.changes(), READ),
                        topic(topics.activity(), READ),
                        topic(topics.roleHealth(), READ),
                        group(topics.dedupGroup(), READ),
                        prefix(ResourceType.GROUP, topics.ledgerGroup(), DESCRIBE),
                        prefix(ResourceType.GROUP, topics.replays(), READ),
                        prefix(ResourceType.TRANSACTIONAL_ID, topics.replays(), WRITE));
        };
    }

    static Set<String> topicsOf(Set<RoleName> roles, Topics topics) {
        return roles.stream()
                .flatMap(role -> of(role, topics).stream())
                .map(Grant::resource)
                .filter(resource -> resource.resourceType() == ResourceType.TOPIC)
                .map(ResourcePattern::name)
                .collect(Collectors.toSet());
    }

    /** A role looks for unsafe settings on each topic that it uses. */
    private static Grant topic(String name, AclOperation... operations) {
        return new Grant(
                new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL),
                Stream.concat(Stream.of(operations), Stream.of(DESCRIBE_CONFIGS))
                        .toList());
    }

    private static Grant group(String name, AclOperation operation) {
        return new Grant(new ResourcePattern(ResourceType.GROUP, name, PatternType.LITERAL), List.of(operation));
    }

    private static Grant prefix(ResourceType type, String start, AclOperation operation) {
        return new Grant(new ResourcePattern(type, start, PatternType.PREFIXED), List.of(operation));
    }

    public String subject() {
        return resource.resourceType().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + resource.name()
                + (resource.patternType() == PatternType.PREFIXED ? "*" : "");
    }
}
