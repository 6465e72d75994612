package dev.semel.sandbox;

import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the simulated providers share. Their state is read and changed only while synchronized on {@link #books}. */
final class World {
    final ProviderBooks books = new ProviderBooks();
    final Backlog backlog = new Backlog();
    final Workers timers = new Workers("sandbox-timer", 2);
    final URI url;
    final Clock clock;
    final Delays delays;
    final IdGenerator ids;
    final Faults faults;
    final Webhooks webhooks;
    final Treasury treasury = new Treasury(this);
    final AdyenSessions sessions = new AdyenSessions(this);
    private final Map<String, StripeAccount> stripeAccounts = new HashMap<>();

    World(URI url, long seed, Clock clock, Delays delays) {
        SplittableRandom random = new SplittableRandom(seed);
        this.url = url;
        this.clock = clock;
        this.delays = delays;
        this.ids = new IdGenerator(random.split());
        this.faults = new Faults(random.split());
        this.webhooks = new Webhooks(backlog, delays.later());
    }

    /** A connected account exists from the first time that it is named. The platform's own has the empty ID. */
    StripeAccount stripeAccount(String id) {
        return stripeAccounts.computeIfAbsent(id, newId -> new StripeAccount(this, newId));
    }

    AdyenLifecycle adyen(Gateway gateway, Turn turn) {
        return new AdyenLifecycle(ids, clock, webhook -> webhooks.prepare(gateway, webhook, turn));
    }

    /** Work that no API call is waiting for. */
    void now(Consumer<Turn> work) {
        answer(turn -> {
            work.accept(turn);
            return turn;
        });
    }

    <T> T answer(Function<Turn, T> work) {
        Turn turn = new Turn(faults);
        T result;
        synchronized (books) {
            result = work.apply(turn);
        }
        webhooks.post(turn.outbox, () -> {});
        return result;
    }

    void later(Consumer<Turn> work) {
        after(delays.later(), work);
    }

    void after(Duration delay, Consumer<Turn> work) {
        backlog.add();
        timers.after(delay, () -> {
            try {
                now(work);
            } finally {
                backlog.done();
            }
        });
    }
}
