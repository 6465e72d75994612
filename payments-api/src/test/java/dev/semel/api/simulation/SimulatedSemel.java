package dev.semel.api.simulation;

import static dev.semel.api.simulation.SeededWorld.DAY;
import static dev.semel.api.simulation.SeededWorld.HOUR;
import static dev.semel.api.simulation.SeededWorld.SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.api.operation.OperationLease;
import dev.semel.api.operation.OperationService;
import dev.semel.api.operation.OperationService.Ask;
import dev.semel.api.operation.OperationService.Next;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.api.operation.RefusedException;
import dev.semel.config.ConfigFile;
import dev.semel.core.Reading;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationRefusal;
import dev.semel.providers.adapter.Adapter;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.source.Sources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Semel's processes: the real service, machine and adapters, which may crash or freeze between any two steps. */
final class SimulatedSemel {
    static final List<String> ACCOUNTS = List.of("stripe", "adyen-automatic", "adyen-manual");
    private static final long LEASE = 10 * SECOND;
    private static final Sources SOURCES =
            ConfigFile.parse("semel.yaml", """
            sources:
              stripe: {merchant: shop, provider: stripe, mode: test, secrets: whsec_model, api: {key: sk_test_0123456789abcdef}}
              adyen-automatic: {merchant: shop, provider: adyen, mode: test, capture: automatic, secrets: 00112233445566778899AABBCCDDEEFF,
                                api: {key: model-0123456789abcdef, merchant-account: Shop}}
              adyen-manual: {merchant: shop, provider: adyen, mode: test, capture: manual, secrets: 00112233445566778899AABBCCDDEEFF,
                             api: {key: model-0123456789abcdef, merchant-account: Shop}}
            """, Map.of(), root -> Sources.read(root, Set.of("shop")));

    /** What a client sees of one request. With neither an answer nor a refusal, the connection broke. */
    record Response(@Nullable Next answer, @Nullable OperationRefusal refusal) {
        static final Response BROKEN = new Response(null, null);
    }

    private record Webhook(String account, String id, Reading.AboutPayment reading) {}

    final Map<String, ModelProvider> providers = new LinkedHashMap<>();
    final OperationService service;
    /** Operations that a restore lost before the provider had told anyone of them. Nothing can guard against these. */
    final Set<String> lostWithoutTrace = new HashSet<>();

    MemoryRecords records;
    private final SeededWorld time;
    private final Variant variant;
    private final ProviderCaller caller;
    private final List<Webhook> webhooks = new ArrayList<>();
    private long nextTick = Long.MAX_VALUE;
    private int restores;

    SimulatedSemel(SeededWorld time, Variant variant) {
        this.time = time;
        this.variant = variant;
        records = new MemoryRecords(time);
        Map<String, Optional<ProviderApi>> apis = new HashMap<>();
        for (String account : ACCOUNTS) {
            Adapter adapter = SOURCES.require(account).adapter();
            Consumer<String> sent = body -> webhookSent(account, adapter, body);
            ModelProvider provider = account.equals("stripe")
                    ? new ModelStripe(time, sent)
                    : new ModelAdyen(time, account.endsWith("manual"), sent);
            providers.put(account, provider);
            apis.put(account, adapter.api().map(api -> api.over(new FaultyNetwork(time, provider, variant))));
        }
        caller = new ProviderCaller(
                account -> requireNonNull(apis.get(account)),
                time,
                time.random::nextDouble,
                pause -> {},
                account -> {});
        service = new OperationService(
                variant::step, caller, time, time.random::nextDouble, Duration.ofDays(1), taken -> {});
    }

    ModelProvider provider(String account) {
        return requireNonNull(providers.get(account));
    }

    /** One write request, as the HTTP layer runs it. */
    void request(Claim claim, Function<MemoryRecords, Next> begin, Consumer<Response> client) {
        MemoryRecords before = records.copy();
        Next next;
        try {
            next = begin.apply(records);
        } catch (RefusedException e) {
            records = before;
            client.accept(new Response(null, e.refusal()));
            return;
        }
        if (next instanceof Ask ask) {
            call(
                    ask,
                    () -> client.accept(Response.BROKEN),
                    attempts -> answer(service.finish(records, claim, ask, attempts), client));
        } else {
            answer(next, client);
        }
    }

    private void answer(Next next, Consumer<Response> client) {
        client.accept(time.chance(0.3) && time.strikes(FaultKind.CRASH) ? Response.BROKEN : new Response(next, null));
    }

    private void call(Ask ask, Runnable died, Consumer<List<Attempt>> finish) {
        carryOn(ask.lease(), 1, died, () -> {
            List<Attempt> attempts = caller.ask(ask);
            carryOn(
                    ask.lease(),
                    time.strikes(FaultKind.REPLY_LATE) ? 30 * SECOND : 300,
                    died,
                    () -> finish.accept(attempts));
        });
    }

    /** Takes a lease holder's next step after a delay, unless it dies first. */
    private void carryOn(OperationLease lease, long delay, Runnable died, Runnable step) {
        if (time.chance(0.5) && time.strikes(FaultKind.CRASH)) {
            records.expire(lease, LEASE);
            died.run();
            return;
        }
        boolean frozen = time.chance(0.5) && time.strikes(FaultKind.LEASE_LOST_WHILE_ALIVE);
        if (frozen) {
            records.expire(lease, LEASE);
        }
        int life = restores;
        time.after(frozen ? time.between(LEASE, 9 * DAY) : delay, () -> (life == restores ? step : died).run());
    }

    /** Called after every step, in place of the resolver's polling. */
    void planResolver() {
        long due = Long.MAX_VALUE;
        for (MemoryRecords.Row row : records.operations.values()) {
            due = Math.min(due, dueAt(row, true));
        }
        if (records.current && due < nextTick) {
            long planned = Math.max(due, time.now()) + 1;
            nextTick = due;
            long token = due;
            time.after(planned - time.now(), () -> {
                if (nextTick == token) {
                    nextTick = Long.MAX_VALUE;
                    resolveWhatIsDue();
                }
            });
        }
    }

    /** The resolver runs late by half an operation's age, so that two weeks of hourly asks take a few dozen steps. */
    private static long dueAt(MemoryRecords.Row row, boolean late) {
        Operation operation = row.operation();
        Instant nextAt = operation.retry().nextAt();
        if (row.woken() && operation.isOpen()) {
            return row.leasedUntil();
        }
        if (nextAt == null || operation.state().isSettled()) {
            return Long.MAX_VALUE;
        }
        long age = nextAt.toEpochMilli() - operation.createdAt().toEpochMilli();
        return Math.max(row.leasedUntil(), nextAt.toEpochMilli() + (late ? age / 2 : 0));
    }

    private void resolveWhatIsDue() {
        for (MemoryRecords.Row row : List.copyOf(records.operations.values())) {
            if (records.current && dueAt(row, false) <= time.now()) {
                records.take(row.operation().id())
                        .ifPresent(lease -> carryOn(
                                lease,
                                1,
                                () -> {},
                                () -> service.resume(records, lease, false)
                                        .ifPresent(ask -> call(
                                                ask, () -> {}, attempts -> service.finish(records, ask, attempts)))));
            }
        }
    }

    private void webhookSent(String account, Adapter adapter, String body) {
        List<Reading> readings = adapter.read(body.getBytes(UTF_8), time.instant());
        if (!(readings.get(0) instanceof Reading.AboutPayment reading)) {
            throw new AssertionError("A webhook was read as " + readings + ": " + body);
        }
        Webhook webhook = new Webhook(account, "webhook_" + webhooks.size(), reading);
        webhooks.add(webhook);
        if (time.strikes(FaultKind.WEBHOOK_LOST)) {
            return;
        }
        long delay = time.strikes(FaultKind.WEBHOOK_LATE)
                ? time.between(5 * SECOND, 20 * DAY)
                : time.strikes(FaultKind.WEBHOOK_EARLY) ? 0 : 2 * SECOND;
        time.after(delay, () -> deliver(webhook));
        if (time.strikes(FaultKind.WEBHOOK_REPEATED)) {
            time.after(time.between(SECOND, 3 * DAY), () -> deliver(webhook));
        }
    }

    private void deliver(Webhook webhook) {
        records.book(webhook.account(), webhook.id(), webhook.reading());
    }

    /** A replay of the raw topic, and the provider sending again what never arrived. */
    void catchUp() {
        webhooks.forEach(this::deliver);
    }

    /** Dumps the database now, and restores the dump later as the runbook says. */
    void dumpAndLaterRestore(Runnable restored) {
        MemoryRecords dump = records.copy();
        time.after(time.between(SECOND, 10 * DAY), () -> {
            restores++;
            records = dump;
            List.copyOf(dump.operations.values()).forEach(row -> dump.expire(row.lease(), 0));
            dump.current = !variant.holdsWritesAfterRestore();
            time.note(() -> "the database is restored");
            restored.run();
            time.after(FaultyNetwork.LONGEST_DELAY + time.between(SECOND, HOUR), () -> {
                catchUp();
                providers.values().forEach(provider -> lostWithoutTrace.addAll(provider.unreported));
                records.current = true;
            });
        });
    }
}
