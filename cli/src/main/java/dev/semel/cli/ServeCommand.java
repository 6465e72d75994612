package dev.semel.cli;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.RoleName;
import dev.semel.config.Address;
import dev.semel.config.ConfigException;
import dev.semel.config.Settings;
import dev.semel.server.Configuration;
import dev.semel.server.Lifecycle;
import dev.semel.server.Logging;
import dev.semel.server.SingleRole;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description =
                "Run one role, on a Kafka and a PostgreSQL of your own. It waits for them, and SIGTERM drains it.")
final class ServeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ROLE", description = "One of: ${COMPLETION-CANDIDATES}.")
    private RoleName role = RoleName.API;

    @Option(names = "--config", paramLabel = "FILE", required = true, description = "The configuration file.")
    private Path config = Path.of("");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description =
                    "The folder for the dedup role's store. Default: SEMEL_DATA, or else ./semel-data/dedup-PORT.")
    private @Nullable Path data;

    @Option(names = "--port", paramLabel = "PORT", description = "The private port, in place of the one in listen.api.")
    private @Nullable Integer port;

    @Option(
            names = "--webhook-port",
            paramLabel = "PORT",
            description = "The ingest role's public port, in place of the one in listen.webhooks.")
    private @Nullable Integer webhookPort;

    @Override
    public Integer call() {
        Logging.toStandardError();
        try (Lifecycle lifecycle = new Lifecycle(0)) {
            Configuration configuration = Configuration.read(config, Set.of(role));
            Settings settings = configuration.settings();
            Address api = moved(settings.api(), port, "--port");
            Address webhooks = moved(settings.webhooks(), webhookPort, "--webhook-port");
            Path folder = data != null
                    ? data
                    : Path.of(System.getenv().getOrDefault("SEMEL_DATA", "semel-data/dedup-" + api.port()));
            SingleRole.serve(role, configuration, new SingleRole.Location(webhooks, api, folder), lifecycle);
            lifecycle.awaitSignal();
            LoggerFactory.getLogger(ServeCommand.class).info("Stopping");
            return 0;
        } catch (ConfigException | BadInputException | OperatorException e) {
            if (!Logging.isJson()) {
                throw e;
            }
            LoggerFactory.getLogger(ServeCommand.class).error("{}", e.getMessage());
            return e instanceof OperatorException ? 1 : 2;
        }
    }

    private static Address moved(Address address, @Nullable Integer port, String option) {
        if (port != null && (port < 1 || port > 65_535)) {
            throw new BadInputException(option + " must be from 1 to 65535");
        }
        return port == null ? address : address.withPort(port);
    }
}
