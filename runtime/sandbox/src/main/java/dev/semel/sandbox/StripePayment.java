package dev.semel.sandbox;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A PaymentIntent with its charges and disputes. */
final class StripePayment extends SimulatedPayment {
    static final String CURRENT_VERSION = "2026-12-16.endive";
    /** Sends no refund events, and reports a released hold as refunded. */
    static final String OLD_VERSION = "2023-10-16";

    enum Status {
        REQUIRES_PAYMENT_METHOD,
        REQUIRES_CONFIRMATION,
        REQUIRES_ACTION,
        PROCESSING,
        REQUIRES_CAPTURE,
        SUCCEEDED,
        CANCELED;

        String wireName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One attempt to pay. It has a decline code if it failed. */
    record Charge(
            String id,
            long created,
            String paymentMethod,
            @Nullable String declineCode) {}

    final long created;
    final Map<String, String> metadata;
    final List<Charge> charges = new ArrayList<>();
    final List<StripeDispute> disputes = new ArrayList<>();
    Status status = Status.REQUIRES_PAYMENT_METHOD;
    String apiVersion = CURRENT_VERSION;
    String shopperUrl = "https://bank.example/3ds";
    Instant searchableAt = Instant.MAX;
    boolean asynchronousCapture;
    boolean balanceTransactionKnown;
    /** The released hold that the old version counts as refunded. */
    long releasedAsRefund;

    @Nullable
    String paymentMethod;

    @Nullable
    String customer;

    @Nullable
    String description;

    @Nullable
    String declineCode;

    @Nullable
    String cancellationReason;

    @Nullable
    Long canceledAt;

    StripePayment(String id, Terms terms, Instant created) {
        super(Gateway.STRIPE, id, terms);
        this.created = created.getEpochSecond();
        this.metadata = new TreeMap<>(terms.labels().metadata());
    }

    String clientSecret() {
        return id + "_secret_" + id.substring(id.indexOf('_') + 1);
    }

    boolean isConfirmable() {
        return status == Status.REQUIRES_PAYMENT_METHOD
                || status == Status.REQUIRES_CONFIRMATION
                || status == Status.REQUIRES_ACTION;
    }

    Charge latestCharge() {
        return charges.get(charges.size() - 1);
    }

    long capturable() {
        return status == Status.REQUIRES_CAPTURE ? terms.amount() - captured() : 0;
    }

    boolean onOldVersion() {
        return apiVersion.equals(OLD_VERSION);
    }

    @Override
    String uncapturedState() {
        return switch (status) {
            case REQUIRES_PAYMENT_METHOD, REQUIRES_CONFIRMATION -> declineCode == null ? "CREATED" : "FAILED";
            case REQUIRES_ACTION, PROCESSING -> "PROCESSING";
            case REQUIRES_CAPTURE, SUCCEEDED -> "AUTHORIZED";
            case CANCELED -> "CANCELED";
        };
    }
}
