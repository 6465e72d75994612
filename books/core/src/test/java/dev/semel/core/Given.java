package dev.semel.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Facts in euros, timed in seconds. */
final class Given {
    private Given() {}

    /** Derives the payment, and checks that shuffling and repeating the facts changes nothing. */
    static Payment payment(Fact... facts) {
        Payment payment = Payment.derive("PAY", List.of(facts));
        List<Fact> messy = new ArrayList<>(List.of(facts));
        Random random = new Random(1);
        for (int i = 0; i < 20; i++) {
            Collections.shuffle(messy, random);
            assertThat(Payment.derive("PAY", messy)).isEqualTo(payment);
            messy.add(messy.get(0));
        }
        return payment;
    }

    static Money eur(long amount) {
        return Money.of(amount, "EUR");
    }

    static Instant at(int second) {
        return Instant.ofEpochSecond(1_800_000_000L + second);
    }

    static Fact reached(Stage stage, int second) {
        return new Fact.Progress(stage, at(second));
    }

    static Fact capturedTotal(long amount, Basis basis) {
        return new Fact.CapturedTotal(eur(amount), basis, at(0));
    }

    static Fact paid(long amount) {
        return capturedTotal(amount, Basis.STATED);
    }

    static Fact capture(String id, long amount, Outcome outcome) {
        return new Fact.Capture(id, eur(amount), outcome, at(0));
    }

    static Fact refund(String id, long amount, Outcome outcome, int created, int second) {
        return new Fact.Refund(id, eur(amount), outcome, at(created), at(second));
    }

    static Fact refundedTotal(long amount, int second) {
        return new Fact.RefundedTotal(eur(amount), true, at(second));
    }

    static Fact dispute(String id, long amount, DisputeState state, Funds funds, int second) {
        return new Fact.Dispute(id, eur(amount), state, funds, 0, false, at(second));
    }
}
