package dev.semel.api.http;

import dev.semel.api.idempotency.IdempotencyKey;
import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.operation.LeaseRenewer;
import dev.semel.api.operation.OperationEvidence;
import dev.semel.api.operation.OperationRecords;
import dev.semel.api.operation.OperationService;
import dev.semel.api.operation.OperationStore;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.api.operation.RefusedException;
import dev.semel.api.operation.SqlOperationRecords;
import dev.semel.api.resolution.Resolver;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import dev.semel.config.ApiSettings;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.OperationMachine;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.source.Sources;
import dev.semel.web.Problem;
import dev.semel.web.Requests;
import dev.semel.web.WorkerPool;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/** Everything that calls a provider about a payment: merchants' writes, the resolver, and what operators do. */
public final class PaymentService implements AutoCloseable {
    private static final int WRITERS = 256;

    private final Books background;
    private final Sources sources;
    private final ProviderCaller providers;
    private final Function<Sql, OperationRecords> records;
    private final OperationService operations;
    private final LeaseRenewer leases;
    private final WriteHandler writes;
    private final Resolver resolver;
    private final WorkerPool writers = new WorkerPool("write", WRITERS, 0);
    private final BackgroundLoop purge;

    /**
     * @param requests the ledger on a pool that serves write requests alone
     * @param ledgerIsCurrent false while a restored database catches up, when nothing may be sent
     */
    public PaymentService(
            Books requests,
            Books background,
            Sources sources,
            ApiSettings settings,
            Predicate<Sql> ledgerIsCurrent,
            MeterRegistry metrics) {
        this.background = background;
        this.sources = sources;
        this.records = sql -> new SqlOperationRecords(sql, requests, ledgerIsCurrent, Receipts::body);
        DoubleSupplier random = () -> ThreadLocalRandom.current().nextDouble();
        Function<String, Counter> timeouts = account -> metrics.counter("semel.provider.timeouts", "account", account);
        sources.all().forEach(source -> timeouts.apply(source.account()).increment(0));
        this.providers = new ProviderCaller(
                account -> sources.callerFor(account)
                        .flatMap(source -> source.adapter().api()),
                requests.clock(),
                random,
                Threads::sleep,
                account -> timeouts.apply(account).increment());
        this.operations = new OperationService(
                OperationMachine::step,
                providers,
                requests.clock(),
                random,
                settings.resolveFor(),
                metrics.timer("semel.resolution")::record);
        this.leases = new LeaseRenewer(background.database());
        this.writes = new WriteHandler(requests.database(), records, operations, providers, leases, metrics);
        this.resolver = new Resolver(background, records, operations, providers, leases);
        this.purge = BackgroundLoop.every(Duration.ofSeconds(5), "key-purge", () -> purgeKeys(settings.keyRetention()));
        FunctionCounter.builder("semel.api.transactions", requests.database(), Database::transactions)
                .register(metrics);
    }

    public CompletableFuture<HttpResponse<byte[]>> pay(HttpRequest<?> request, String merchant) {
        return write(request, merchant, body -> WriteRequest.Pay.parse(body, merchant, sources));
    }

    public CompletableFuture<HttpResponse<byte[]>> modify(
            HttpRequest<?> request, String merchant, OperationKind kind, String paymentId) {
        return write(request, merchant, body -> WriteRequest.Modify.parse(kind, paymentId, body));
    }

    public CompletableFuture<HttpResponse<byte[]>> details(HttpRequest<?> request, String merchant, String paymentId) {
        return write(request, merchant, body -> WriteRequest.Details.parse(paymentId, body));
    }

    private CompletableFuture<HttpResponse<byte[]>> write(
            HttpRequest<?> request, String merchant, Function<byte[], WriteRequest> parser) {
        String key = IdempotencyKey.parse(request.getHeaders().getAll(IdempotencyKey.HEADER));
        if (!request.getParameters().isEmpty()) {
            throw new Problem(400, "This route takes its parameters in a JSON body, and none in the query");
        }
        String apiKey = request.getAttribute(Merchants.KEY_NAME, String.class).orElseThrow();
        return Requests.body(request)
                .thenCompose(
                        body -> writers.answer(() -> writes.write(merchant, apiKey, key, () -> parser.apply(body))));
    }

    public Resolver resolver() {
        return resolver;
    }

    /** Asks the provider now, and books what it says. */
    public void refresh(PaymentView payment) {
        ProviderApi api = providers
                .of(payment.account())
                .orElseThrow(() -> new OperatorException(
                        "Source %s cannot be asked: that needs provider stripe or adyen, and an api key in its settings"
                                .formatted(payment.source())));
        Database database = background.database();
        List<String> unresolved = database.transaction(sql -> OperationStore.unresolved(sql, payment.id()));
        if (unresolved.isEmpty() && !api.canLookUp()) {
            throw new OperatorException(
                    "This provider has no way to look a payment up. Have it send the payment's webhooks again, or reconcile its settlement report.");
        }
        unresolved.forEach(operation -> database.transaction(sql -> OperationStore.take(sql, operation))
                .ifPresent(held -> resolver.resolve(held, true)));
        PaymentView now = database.transaction(
                        sql -> background.payments().find(sql, List.of(payment.account()), payment.id()))
                .orElse(payment);
        if (now.providerId() != null) {
            try {
                List<Finding> findings = api.retrieve(now.providerId(), now.subAccount());
                database.run(sql -> records.apply(sql)
                        .book(OperationEvidence.of(
                                payment.account(),
                                findings,
                                Cause.LOOKUP,
                                background.clock().instant())));
            } catch (OutageException | UnreadableException e) {
                throw new OperatorException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    /** Gives an operator's outcome to the operation that the case is about, in the caller's transaction. */
    public void decide(Sql sql, Cases.Case found, boolean succeeded) {
        onOperationOf(sql, found, (transaction, id) -> operations.decide(transaction, id, succeeded));
    }

    /** Takes that outcome back, and opens the case again. */
    public void takeBack(Sql sql, Cases.Case found) {
        onOperationOf(sql, found, operations::takeBack);
    }

    private void onOperationOf(Sql sql, Cases.Case found, BiConsumer<OperationRecords, String> action) {
        try {
            action.accept(records.apply(sql), ((CaseEvidence.UnresolvedCall) found.evidence()).operation());
        } catch (RefusedException e) {
            throw new BadInputException(e.refusal().message());
        }
    }

    private void purgeKeys(Duration retention) {
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
            more = background
                    .database()
                    .transaction(sql -> IdempotencyStore.purge(
                            sql, background.clock().instant().minus(retention)));
        }
    }

    @Override
    public void close() {
        purge.close();
        writers.close();
        resolver.close();
        leases.close();
    }
}
