package dev.semel.providers;

import static dev.semel.providers.Endpoint.ADYEN_KEY;
import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Endpoint.STRIPE_SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Histories;
import dev.semel.sandbox.History;
import dev.semel.sandbox.Paid;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** The histories and their signatures come from the sandbox, which shares no code with the adapters. */
class AnyOrderTest {
    private static final int ORDERS_PER_HISTORY = 4;

    @Tag("slow")
    @Property(tries = 600, seed = "20260301", shrinking = ShrinkingMode.OFF)
    void manyMoreHistoriesAgree(@ForAll Gateway gateway, @ForAll long seed) {
        anyOrderAndRepetitionBooksWhatWasReallyPaid(gateway, seed);
    }

    @Property(tries = 60, seed = "20260302", shrinking = ShrinkingMode.OFF)
    void anyOrderAndRepetitionBooksWhatWasReallyPaid(@ForAll Gateway gateway, @ForAll long seed) {
        History history = new Histories(seed, NOW).next(gateway);
        Books inTrueOrder = deliver(gateway, history.webhooks());
        assertThat(paidBy(inTrueOrder)).as(history.story()).isEqualTo(history.paid());
        assertThat(inTrueOrder.payment().doubts()).as(history.story()).isEmpty();

        Random random = new Random(seed);
        for (int i = 0; i < ORDERS_PER_HISTORY; i++) {
            List<Webhook> messy = new ArrayList<>();
            history.webhooks().forEach(webhook -> messy.addAll(Collections.nCopies(1 + random.nextInt(3), webhook)));
            Collections.shuffle(messy, random);

            Books books = deliver(gateway, messy);

            assertThat(books.payment()).as(history.story()).isEqualTo(inTrueOrder.payment());
            assertThat(paidBy(books)).as(history.story()).isEqualTo(history.paid());
        }
    }

    private static Books deliver(Gateway gateway, List<Webhook> webhooks) {
        Books books = new Books(
                switch (gateway) {
                    case STRIPE -> Endpoint.stripe();
                    case ADYEN_MANUAL -> Endpoint.adyen("manual");
                    case ADYEN_AUTOMATIC -> Endpoint.adyen("automatic");
                });
        for (Webhook webhook : webhooks) {
            SignedRequest signed =
                    Signer.sign(gateway, gateway == Gateway.STRIPE ? STRIPE_SECRET : ADYEN_KEY, webhook, NOW);
            books.deliver(new Request(signed.headers(), signed.body().getBytes(UTF_8)));
        }
        return books;
    }

    private static Paid paidBy(Books books) {
        Payment payment = books.payment();
        return new Paid(
                books.subject().id(),
                books.orderId(),
                payment.state().name(),
                payment.totals().currency().getCurrencyCode(),
                books.sum(Movement.CAPTURE),
                books.sum(Movement.REFUND),
                books.sum(Movement.CHARGEBACK));
    }
}
