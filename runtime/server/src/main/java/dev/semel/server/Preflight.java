package dev.semel.server;

import dev.semel.common.Check;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.RoleName;
import dev.semel.config.DatabaseSettings;
import dev.semel.config.Settings;
import dev.semel.database.Database;
import dev.semel.database.Migrations;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.topics.Cluster;
import dev.semel.topics.Permissions;
import dev.semel.topics.TopicSetup;
import dev.semel.web.Certificates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.KafkaException;

/** The checks of {@code semel check}. They create no topic and no table. */
public final class Preflight {
    private Preflight() {}

    /** {@code separately} says that the roles will run under {@code semel serve}, which embeds no server. */
    public static List<Check> run(Configuration configuration, Set<RoleName> roles, boolean separately) {
        Settings settings = configuration.settings();
        List<Check> found = new ArrayList<>();
        found.add(Check.ok("settings", "valid, with every secret that is needed"));
        Infrastructure.missingFor(settings, roles)
                .forEach(missing -> found.add(
                        separately
                                ? missing
                                : Check.warning(missing.subject(), "not configured, so only semel up can run")));
        if (roles.contains(RoleName.INGEST)) {
            settings.webhooks()
                    .tls()
                    .ifPresent(tls -> found.add(Certificates.check(tls, "listen.webhooks-tls", Instant.now())));
        }
        settings.api().tls().ifPresent(tls -> found.add(Certificates.check(tls, "listen.api-tls", Instant.now())));
        if (!settings.kafka().isEmpty()) {
            checkKafka(settings, roles, found);
        }
        if (Infrastructure.usesDatabase(roles)) {
            settings.database().ifPresent(database -> checkDatabase(configuration, database, found));
        }
        return found;
    }

    private static void checkKafka(Settings settings, Set<RoleName> roles, List<Check> found) {
        Cluster cluster = Infrastructure.configuredCluster(settings);
        try {
            found.addAll(TopicSetup.check(cluster, settings.topics(), roles));
            // These validate the client properties that the admin client ignores.
            cluster.producer(Map.of()).close(Duration.ZERO);
            cluster.consumer(Map.of()).close();
            roles.forEach(role -> found.addAll(Permissions.check(cluster, role)));
        } catch (KafkaException e) {
            found.add(Check.problem("kafka", cluster.explain(e).detail()));
        }
    }

    private static void checkDatabase(Configuration configuration, DatabaseSettings settings, List<Check> found) {
        try {
            List<Check> server = Migrations.check(settings);
            found.addAll(server);
            if (server.stream().noneMatch(Check::failed)) {
                tryAccounts(configuration, settings);
            }
        } catch (OperatorException | OutageException e) {
            found.add(Check.problem("database", String.valueOf(e.getMessage())));
        }
    }

    private static void tryAccounts(Configuration configuration, DatabaseSettings settings) {
        try (Database database = new Database(settings, "check", 1)) {
            database.rehearse(sql -> {
                if (sql.exists("SELECT WHERE to_regclass('accounts') IS NOT NULL")) {
                    new Accounts().pin(sql, configuration.accounts());
                }
                return true;
            });
        }
    }
}
