package dev.semel.admin.access;

import static java.util.stream.Collectors.joining;

import dev.semel.common.DatabaseRefusedException;
import dev.semel.common.OutageException;
import dev.semel.config.Credentials;
import dev.semel.config.OperatorRole;
import dev.semel.database.Database;
import dev.semel.database.audit.Audit;
import dev.semel.providers.source.Sources;
import dev.semel.web.Authenticator;
import dev.semel.web.BearerTokens;
import dev.semel.web.Problem;
import dev.semel.web.WorkerPool;
import dev.semel.web.access.Permission;
import dev.semel.web.access.RouteRule;
import io.micronaut.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells which operator a request comes from, holds them to the access table, and audits refusals and exports. */
public final class Operators implements Authenticator, AutoCloseable {
    /** The request attribute that holds the {@link Operator}. */
    public static final String OPERATOR = "operator";

    private static final Logger LOG = LoggerFactory.getLogger(Operators.class);
    private static final int LONGEST_QUERY = 1_000;

    private final BearerTokens tokens = new BearerTokens("an operator's token", System::nanoTime);
    private final WorkerPool auditing = new WorkerPool("audit", 2, 256);
    private final Supplier<Credentials> credentials;
    private final Sources sources;
    private final Database database;

    public Operators(Supplier<Credentials> credentials, Sources sources, Database database) {
        this.credentials = credentials;
        this.sources = sources;
        this.database = database;
    }

    /** As they are now. They change with each reload. */
    public Credentials credentials() {
        return credentials.get();
    }

    @Override
    public CompletableFuture<String> admit(HttpRequest<?> request, RouteRule rule) {
        return tokens.holder(request, credentials()::operatorWith).thenCompose(token -> {
            Operator operator = Operator.of(token);
            request.setAttribute(OPERATOR, operator);
            if (objection(operator, request, rule).isEmpty()
                    && !rule.permission().isExport()) {
                return CompletableFuture.completedFuture(operator.name());
            }
            return auditing.answer(() -> {
                enforce(operator, request, rule);
                return operator.name();
            });
        });
    }

    /** It blocks. An export that cannot be audited does not begin. */
    public void enforce(Operator operator, HttpRequest<?> request, RouteRule rule) {
        Optional<String> objection = objection(operator, request, rule);
        if (objection.isPresent()) {
            throw refusal(operator, rule.route(), objection.get());
        }
        if (rule.permission().isExport()) {
            record(operator, "export", Map.of("of", shortened(request.getUri().toString())));
        }
    }

    /** For a permission that the route's rule does not settle. A null merchant stands for all. */
    public void require(Operator operator, Permission permission, @Nullable String merchant, String what) {
        if (!operator.may(permission, merchant)) {
            throw refusal(operator, what, lacking(operator, permission));
        }
    }

    /** Audits a refusal, and returns it to be thrown. It stands even if the database is away. */
    public Problem refusal(Operator operator, String what, String why) {
        try {
            record(operator, "refusal", new Refused(what, why));
        } catch (OutageException | DatabaseRefusedException e) {
            LOG.warn("A refusal could not be audited: {} was refused {}", operator.name(), what);
        }
        return new Problem(403, why);
    }

    private record Refused(String what, String why) {}

    /** For an act that has no transaction of its own. */
    public void record(Operator operator, String action, Object details) {
        database.run(sql -> Audit.record(sql, operator.name(), action, details));
    }

    private Optional<String> objection(Operator operator, HttpRequest<?> request, RouteRule rule) {
        Permission permission = rule.permission();
        if (!operator.passes(rule)) {
            return Optional.of(lacking(operator, permission));
        }
        if (rule.limited() == RouteRule.Limited.BY_SOURCE && !operator.may(permission, null)) {
            List<String> named = request.getParameters().getAll("source");
            boolean isTheirs = named.size() == 1
                    && sources.named(named.get(0))
                            .filter(source -> operator.may(permission, source.merchant()))
                            .isPresent();
            if (!isTheirs) {
                return Optional.of("Operator %s is %s, and must name such a merchant's source"
                        .formatted(operator.name(), operator.roles()));
            }
        }
        return Optional.empty();
    }

    private static String lacking(Operator operator, Permission permission) {
        return "Operator %s is %s. This needs one of these roles%s: %s"
                .formatted(
                        operator.name(),
                        operator.roles(),
                        operator.maySomewhere(permission) ? " for every merchant that it concerns" : "",
                        permission.roles().stream().map(OperatorRole::toString).collect(joining(", ")));
    }

    private static String shortened(String address) {
        return address.substring(0, Math.min(address.length(), LONGEST_QUERY));
    }

    @Override
    public void close() {
        auditing.close();
    }
}
