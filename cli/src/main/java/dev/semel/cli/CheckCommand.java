package dev.semel.cli;

import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.Check;
import dev.semel.common.RoleName;
import dev.semel.config.TopicSettings;
import dev.semel.server.Configuration;
import dev.semel.server.Logging;
import dev.semel.server.Preflight;
import dev.semel.topics.Grant;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.Topics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Test the settings, connections and permissions before a deployment. Exits 1 on a problem.")
final class CheckCommand implements Callable<Integer> {
    private record Topic(String name, int partitions, int replication, Map<String, String> settings) {}

    private record Acl(String role, String resource, List<AclOperation> operations) {}

    @Parameters(
            paramLabel = "ROLE",
            arity = "0..*",
            description = "The roles whose secrets and permissions to test: ${COMPLETION-CANDIDATES}. Default: all.")
    private List<RoleName> named = new ArrayList<>();

    @Option(names = "--config", paramLabel = "FILE", description = "Default: semel.yaml in the data folder.")
    private @Nullable Path config;

    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--needs",
            description = "Connect to nothing, and list the topics and ACLs for Kafka's administrator to make.")
    private boolean needs;

    @Option(names = "--json", description = "Print JSON, and nothing else, on standard output.")
    private boolean json;

    @Override
    public Integer call() {
        Logging.off();
        Set<RoleName> roles = named.isEmpty() ? EnumSet.allOf(RoleName.class) : EnumSet.copyOf(named);
        Path file = config != null ? config : data.folder().resolve("semel.yaml");
        if (needs) {
            printNeeds(Configuration.read(file, Set.of()).settings().topics(), roles);
            return 0;
        }
        List<Check> checks = Preflight.run(Configuration.read(file, roles), roles, !named.isEmpty());
        boolean passed = checks.stream().noneMatch(Check::failed);
        if (json) {
            Terminal.json(Map.of("ok", passed, "data", checks));
        } else {
            Table table = new Table("", "", "");
            checks.forEach(check -> table.row(check.result(), check.subject(), check.detail()));
            table.print();
        }
        return passed ? 0 : 1;
    }

    private void printNeeds(TopicSettings settings, Set<RoleName> roles) {
        List<Topic> topics = TopicSetup.wanted(settings).stream()
                .map(topic ->
                        new Topic(topic.name(), topic.numPartitions(), topic.replicationFactor(), topic.configs()))
                .toList();
        List<Acl> acls = roles.stream()
                .flatMap(role -> Grant.of(role, new Topics(settings.prefix())).stream()
                        .map(grant -> new Acl(role.toString(), grant.subject(), grant.operations())))
                .toList();
        if (json) {
            Terminal.json(Map.of("topics", topics, "acls", acls));
            return;
        }
        Table topicTable = new Table("TOPIC", ">PARTITIONS", ">REPLICATION", "SETTINGS");
        topics.forEach(topic -> topicTable.row(
                topic.name(),
                topic.partitions(),
                topic.replication(),
                spaced(topic.settings().entrySet())));
        topicTable.print();

        Table aclTable = new Table("ROLE", "RESOURCE", "OPERATIONS");
        acls.forEach(acl -> aclTable.row(acl.role(), acl.resource(), spaced(acl.operations())));
        aclTable.printSpaced();
    }

    private static String spaced(Collection<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }
}
