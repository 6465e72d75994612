package dev.semel.sandbox;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The clock, dice and price of one story, and the webhooks that it has caused so far. */
final class Stage implements InstantSource {
    final IdGenerator ids;
    final String currency;
    final long price;
    final List<Webhook> webhooks = new ArrayList<>();
    private final RandomGenerator random;
    private final long step;
    private Instant now;

    Stage(RandomGenerator random, Instant start, Gateway gateway, String currency) {
        this.random = random;
        this.ids = new IdGenerator(random);
        this.currency = currency;
        this.now = start.plusSeconds(random.nextInt(3600));
        // A multiple of ten steps, which also suits Stripe's rule for three-decimal currencies.
        this.step = 10 * GatewayUnits.of(gateway, currency).step();
        this.price = step * random.nextInt(50, 2500);
    }

    @Override
    public Instant instant() {
        return now;
    }

    void later() {
        now = now.plusSeconds(random.nextInt(1, 600));
    }

    /** Half of the time the next step falls in the same second, so that timestamps cannot order the two. */
    void nowOrLater() {
        if (flip()) {
            later();
        }
    }

    boolean flip() {
        return random.nextBoolean();
    }

    /** Between a tenth and a third of the amount, so that two parts never use it up. */
    long partOf(long amount) {
        long steps = amount / step;
        return step * Math.max(1, random.nextLong(steps / 10, steps / 3 + 1));
    }
}
