package dev.semel.api.simulation;

import static dev.semel.api.simulation.SeededWorld.DAY;
import static dev.semel.api.simulation.SeededWorld.HOUR;
import static dev.semel.api.simulation.SeededWorld.MINUTE;
import static dev.semel.api.simulation.SeededWorld.SECOND;
import static java.util.Objects.requireNonNull;

import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.api.operation.OperationService;
import dev.semel.api.simulation.SimulatedSemel.Response;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.OperationRefusal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A shop and its shoppers, paying one order. The shop keeps the manual's rule for keys, and is otherwise reckless. */
final class SimulatedClient {
    private static final long PRICE = 5_000;
    private static final int MOST_REQUESTS = 16;
    private static final int MOST_REPEATS = 5;
    private static final List<String> METHODS = List.of(
            "pm_ok",
            "pm_ok",
            "pm_ok",
            "pm_challenge",
            "pm_challenge_details",
            "pm_declined",
            "pm_slow",
            "pm_unsupported");

    private static final List<String> CARDS_IN_CHECKOUT =
            List.of("pm_ok", "pm_ok", "pm_challenge", "pm_declined", "pm_declined", "pm_slow");

    /** One thing that the shop intends, under one key. */
    private final class Intention {
        final Claim claim;
        final Function<MemoryRecords, OperationService.Next> begin;
        Consumer<String> succeeded = paymentId -> {};
        Runnable failed = () -> {};
        Consumer<String> shopperHasAStep = paymentId -> {};
        boolean stepShown;
        boolean ended;
        int repeats;

        Intention(Claim claim, Function<MemoryRecords, OperationService.Next> begin) {
            this.claim = claim;
            this.begin = begin;
        }

        void send() {
            semel.request(claim, begin, this::hear);
        }

        void start() {
            time.after(1, this::send);
            if (time.strikes(FaultKind.CLIENTS_RACE)) {
                time.after(time.between(1, MINUTE), this::send);
            }
        }

        private void hear(Response response) {
            time.note(() -> "client: " + claim.key() + " " + response);
            OperationRefusal refusal = response.refusal();
            if (response.answer() instanceof OperationService.Answer answer) {
                hear(answer);
            } else if (refusal != null && refusal.details().containsKey("cancel_path") && time.chance(0.7)) {
                end(() -> replace(requireNonNull(refusal.paymentId())));
            } else if (refusal == null
                    || refusal.reason() == OperationRefusal.Reason.KEY_IN_USE
                    || refusal.reason() == OperationRefusal.Reason.LEDGER_BEHIND) {
                if (response.answer() != null && time.chance(0.5)) {
                    end(failed);
                } else {
                    repeat();
                }
            }
        }

        private void hear(OperationService.Answer answer) {
            String[] receipt = answer.body().split(" ", -1);
            if (answer.settled()) {
                invariants.answered(claim.key(), answer.body());
                end(receipt[1].equals("SUCCEEDED") ? () -> succeeded.accept(receipt[0]) : failed);
            } else if (receipt[2].equals("expired")) {
                end(() -> replace(receipt[0]));
            } else if (receipt[2].equals("step") && !stepShown) {
                stepShown = true;
                shopperHasAStep.accept(receipt[0]);
            }
            if (!answer.settled() || time.chance(0.3)) {
                repeat();
            }
        }

        private void repeat() {
            if (repeats++ < MOST_REPEATS) {
                time.after(time.between(SECOND, repeats < 3 ? MINUTE : 20 * DAY), this::send);
            }
        }

        private void end(Runnable next) {
            if (!ended) {
                ended = true;
                next.run();
            }
        }
    }

    private final SeededWorld time;
    private final SimulatedSemel semel;
    private final Invariants invariants;
    private int keys;
    private int steps;

    SimulatedClient(SeededWorld time, SimulatedSemel semel, Invariants invariants) {
        this.time = time;
        this.semel = semel;
        this.invariants = invariants;
    }

    void start() {
        pay();
        for (int i = 0; i < 3; i++) {
            if (time.strikes(FaultKind.CLIENTS_RACE)) {
                time.after(time.between(1, 3 * DAY), this::pay);
            }
        }
        // The shopper comes back, not knowing whether the order is paid.
        time.after(time.between(MINUTE, 12 * DAY), this::pay);
    }

    void pay() {
        if (keys >= MOST_REQUESTS) {
            return;
        }
        String account = time.oneOf(SimulatedSemel.ACCOUNTS);
        OperationKind kind = time.chance(0.7) ? OperationKind.PAYMENT : OperationKind.AUTHORIZATION;
        boolean checkout = time.chance(0.4);
        Intention intention = payment(account, kind, checkout ? null : time.oneOf(METHODS));
        String operation = intention.claim.operationId();
        intention.failed = () -> later(this::pay);
        intention.succeeded = kind == OperationKind.PAYMENT ? this::refund : this::captureOrCancel;
        intention.shopperHasAStep = paymentId -> {
            // A changed cart, or a second tab. The first tab stays open.
            if (time.chance(0.3)) {
                later(this::pay);
            }
            if (checkout) {
                tryCards(semel.provider(account), operation, paymentId, time.random.nextInt(4));
            } else if (time.chance(0.7)) {
                later(() -> takeStep(semel.provider(account), operation, paymentId));
            }
        };
        intention.start();
    }

    private void replace(String paymentId) {
        modify(OperationKind.CANCEL, paymentId, null, id -> later(this::pay));
    }

    private void tryCards(ModelProvider provider, String operation, String paymentId, int cards) {
        if (cards > 0) {
            later(() -> {
                provider.shopperTries(operation, time.oneOf(CARDS_IN_CHECKOUT));
                later(() -> {
                    takeStep(provider, operation, paymentId);
                    tryCards(provider, operation, paymentId, cards - 1);
                });
            });
        }
    }

    /** Some shoppers never return to the shop, and some reload the page that they return to. */
    private void takeStep(ModelProvider provider, String operation, String paymentId) {
        provider.shopperAnswers(operation, time.chance(0.6));
        for (int returns = time.random.nextInt(3); returns > 0; returns--) {
            later(() -> {
                Claim claim = claim("step-" + ++steps, OperationKind.DETAILS::id);
                var result = new Instruction.StepResult("{\"redirectResult\":\"" + operation + "\"}", null);
                var input = new OperationInput.Details(claim.operationId(), result, claim.key(), null);
                new Intention(claim, records -> semel.service.modify(records, claim, paymentId, input)).start();
            });
        }
    }

    /** Without a method it is a checkout. */
    private Intention payment(String account, OperationKind kind, @Nullable String method) {
        Claim claim = method == null ? claim("key-" + ++keys, kind::checkoutId) : claim(kind);
        Instruction instruction = new Instruction(
                claim.operationId(),
                kind,
                PRICE,
                "EUR",
                null,
                null,
                new Instruction.Charge(
                        "order-1", method, "shopper", method == null ? "https://shop.example/back" : null, false),
                null);
        return new Intention(claim, records -> semel.service.pay(records, claim, account, instruction, false));
    }

    private void captureOrCancel(String paymentId) {
        boolean both = time.strikes(FaultKind.CLIENTS_RACE);
        boolean captures = time.chance(0.7);
        if (both || captures) {
            later(() -> modify(OperationKind.CAPTURE, paymentId, time.chance(0.5) ? null : 3_000L, this::refund));
        }
        if (both || !captures) {
            later(() -> modify(OperationKind.CANCEL, paymentId, null, id -> later(this::pay)));
        }
    }

    private void refund(String paymentId) {
        for (int i = time.random.nextInt(4); i > 0; i--) {
            later(() -> modify(
                    OperationKind.REFUND,
                    paymentId,
                    time.chance(0.3) ? null : time.random.nextLong(1, 4) * 1_000,
                    id -> {}));
        }
    }

    private void modify(OperationKind kind, String paymentId, @Nullable Long amount, Consumer<String> succeeded) {
        if (keys < MOST_REQUESTS) {
            Intention intention = modification(kind, paymentId, amount);
            intention.succeeded = succeeded;
            intention.failed = () -> later(() -> modify(kind, paymentId, amount, succeeded));
            intention.start();
        }
    }

    private Intention modification(OperationKind kind, String paymentId, @Nullable Long amount) {
        Claim claim = claim(kind);
        if (amount == null && kind == OperationKind.REFUND) {
            invariants.forAllThatIsLeft.add(claim.operationId());
        }
        return new Intention(
                claim,
                records -> semel.service.modify(
                        records,
                        claim,
                        paymentId,
                        new OperationInput.Modify(claim.operationId(), kind, amount, claim.key(), null)));
    }

    /** Tries the order with a card that is declined, and answers with the refusal, if any. It follows a hint to cancel. */
    @Nullable
    OperationRefusal probe() {
        OperationRefusal[] refusal = new OperationRefusal[1];
        Intention probe = payment("stripe", OperationKind.PAYMENT, "pm_declined");
        semel.request(probe.claim, probe.begin, response -> refusal[0] = response.refusal());
        if (refusal[0] != null && refusal[0].details().containsKey("cancel_path")) {
            Intention cancel = modification(OperationKind.CANCEL, requireNonNull(refusal[0].paymentId()), null);
            semel.request(cancel.claim, cancel.begin, response -> {});
        }
        return refusal[0];
    }

    private Claim claim(OperationKind kind) {
        return claim("key-" + ++keys, kind::id);
    }

    private static Claim claim(String key, UnaryOperator<String> operationId) {
        return new Claim("shop", key, operationId.apply(key), Map.of(), null);
    }

    private void later(Runnable action) {
        time.after(time.between(10, time.chance(0.8) ? MINUTE : 30 * HOUR), action);
    }
}
