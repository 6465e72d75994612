package dev.semel.sandbox;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One payment's page in a provider's books. Amounts are in the provider's units. */
abstract class SimulatedPayment {
    final Gateway gateway;
    final String id;
    final Terms terms;
    final List<Transfer> holds = new ArrayList<>();
    final List<Transfer> captures = new ArrayList<>();
    final List<Transfer> refunds = new ArrayList<>();
    private final List<Settled> chargebacks = new ArrayList<>();
    long chargedBack;
    TestCard card = TestCard.GOOD;

    @Nullable
    String returnUrl;

    /** What the merchant asked for. The currency is upper case. */
    record Terms(String account, long amount, String currency, boolean manualCapture, Labels labels) {
        /** What the provider makes of these terms under the faults that strike. */
        Terms takenBy(Gateway gateway, Turn turn) {
            if (turn.suffers(Fault.OTHER_AMOUNT)) {
                long step = GatewayUnits.of(gateway, currency).step();
                long half = amount / 2 / step * step;
                return new Terms(account, half > 0 ? half : 2 * amount, currency, manualCapture, labels);
            }
            return turn.suffers(Fault.OTHER_CURRENCY)
                    ? new Terms(account, amount, currency.equals("USD") ? "EUR" : "USD", manualCapture, labels)
                    : this;
        }
    }

    SimulatedPayment(Gateway gateway, String id, Terms terms) {
        this.gateway = gateway;
        this.id = id;
        this.terms = terms;
    }

    /** The state to report while no money is captured. */
    abstract String uncapturedState();

    long captured() {
        return total(captures, BalanceMovement.Status.SUCCEEDED);
    }

    /** A pending refund reserves its amount. */
    long refundedOrReserved() {
        return total(refunds, BalanceMovement.Status.SUCCEEDED) + total(refunds, BalanceMovement.Status.PENDING);
    }

    long refundable() {
        return captured() - refundedOrReserved();
    }

    GatewayUnits units() {
        return GatewayUnits.of(gateway, terms.currency());
    }

    Paid paid() {
        long refunded = total(refunds, BalanceMovement.Status.SUCCEEDED);
        GatewayUnits units = units();
        String orderId = terms.labels()
                .metadata()
                .getOrDefault("order_id", terms.labels().reference());
        return new Paid(
                id,
                orderId,
                state(refunded),
                terms.currency(),
                units.toIso(captured()),
                units.toIso(refunded),
                units.toIso(chargedBack));
    }

    void moveDisputedMoney(Settled.Type type, String disputeId, long amount, Instant at) {
        chargedBack -= type.sign * amount;
        chargebacks.add(
                settled(type, new Transfer(disputeId, amount, at, Labels.NONE, BalanceMovement.Status.SUCCEEDED)));
    }

    /** A capture that failed and a refund that is pending have moved nothing. A refund that failed came back. */
    List<Settled> settled() {
        List<Settled> settled = new ArrayList<>();
        captures.stream()
                .filter(capture -> capture.status == BalanceMovement.Status.SUCCEEDED)
                .forEach(capture -> settled.add(settled(Settled.Type.CAPTURE, capture)));
        for (Transfer refund : refunds) {
            if (refund.status != BalanceMovement.Status.PENDING) {
                settled.add(settled(Settled.Type.REFUND, refund));
            }
            if (refund.status == BalanceMovement.Status.FAILED) {
                settled.add(settled(Settled.Type.REFUND_RETURNED, refund));
            }
        }
        settled.addAll(chargebacks);
        return settled;
    }

    private Settled settled(Settled.Type type, Transfer transfer) {
        Labels labels = terms.labels();
        return new Settled(
                type,
                movement(transfer),
                labels.metadata().getOrDefault("semel_operation", labels.reference()),
                Instant.ofEpochSecond(transfer.created));
    }

    BalanceMovement movement(Transfer transfer) {
        Labels labels = transfer.labels;
        return new BalanceMovement(
                gateway,
                terms.account(),
                id,
                transfer.id,
                labels.reference(),
                labels.metadata(),
                labels.idempotencyKey(),
                terms.currency(),
                units().toIso(transfer.amount),
                transfer.status);
    }

    private String state(long refunded) {
        if (captured() == 0) {
            return uncapturedState();
        }
        if (refunded == 0) {
            return "SUCCEEDED";
        }
        return refunded < captured() ? "PARTIALLY_REFUNDED" : "REFUNDED";
    }

    private static long total(List<Transfer> transfers, BalanceMovement.Status status) {
        return transfers.stream()
                .filter(transfer -> transfer.status == status)
                .mapToLong(transfer -> transfer.amount)
                .sum();
    }
}
