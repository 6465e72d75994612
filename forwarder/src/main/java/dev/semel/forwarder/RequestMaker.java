package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.common.FailureKind;
import dev.semel.ledger.Books;
import dev.semel.providers.UnreadableException;
import dev.semel.topics.Cluster;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Fetches and signs due events. An event for which no request can be made fails alone, with the cause. */
final class RequestMaker implements AutoCloseable {
    /** One attempt, which begins when {@code send} is called. */
    record Prepared(Delivery delivery, Supplier<CompletableFuture<DeliveryOutcome>> send) {}

    private final Clock clock;
    private final PayloadCache payloads;
    private final HandlerClient client;
    private final EventFailure.Streak streak = new EventFailure.Streak("sent");

    RequestMaker(Cluster cluster, Books books, Handler handler) {
        this.clock = books.clock();
        this.payloads = new PayloadCache(cluster, books.database(), handler.subscription());
        this.client = new HandlerClient(requireNonNull(handler.target()), handler.timeout(), clock);
    }

    /** Throws {@link OperatorException} while no event at all can be made a request. */
    List<Prepared> prepare(List<Delivery> due) {
        List<Prepared> prepared = new ArrayList<>();
        List<EventFailure> failures = new ArrayList<>();
        for (Delivery stored : due) {
            Delivery delivery = stored.nextAttempt();
            try {
                prepared.add(prepare(delivery));
            } catch (RuntimeException e) {
                if (FailureKind.of(e) != FailureKind.BUG_OR_BAD_DATA) {
                    throw e;
                }
                failures.add(
                        e instanceof UnreadableException
                                ? new EventFailure(delivery, "it cannot be signed: " + e.getMessage())
                                : EventFailure.of(delivery, e));
            }
        }
        streak.check(due.size(), failures);
        failures.forEach(failure -> prepared.add(unsent(failure.delivery(), failure.cause())));
        return prepared;
    }

    private Prepared prepare(Delivery delivery) {
        return payloads.of(delivery)
                .map(payload -> client.request(delivery, payload))
                .map(request -> new Prepared(delivery, () -> client.send(delivery, request)))
                .orElseGet(() -> unsent(delivery, payloads.whyMissing()));
    }

    private Prepared unsent(Delivery delivery, String why) {
        return new Prepared(
                delivery,
                () -> CompletableFuture.completedFuture(DeliveryOutcome.unsent(delivery, why, clock.instant())));
    }

    boolean isHalted() {
        return streak.isHalting();
    }

    void forget(Delivery delivered) {
        payloads.forget(delivered);
    }

    /** Closes its connections, which open again when they are needed. */
    @Override
    public void close() {
        payloads.close();
    }
}
