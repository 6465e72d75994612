package dev.semel.ledger.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.semel.core.DisputeState;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Ids;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.RefundState;
import dev.semel.core.Totals;
import dev.semel.ledger.accounts.Accounts;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A payment as the API, the command line and downstream services see it. Amounts are in ISO 4217 minor units.
 *
 * @param imported whether a file gave its opening totals, so that its order was placed before Semel
 * @param incompleteHistory whether it began before Semel received its events, as every imported one did
 * @param withdrawn present on a cancelled checkout that the provider could not close. Semel returns any money on it, so it pays no order
 * @param mergedInto on the changes topic only: the payment that this one turned out to be part of
 * @param version rises with each change, not always by one
 */
@Schema(name = "Payment")
public record PaymentView(
        String id,
        @JsonIgnore String account,
        String source,
        @Nullable String subAccount,
        @Nullable String providerId,
        @Nullable String orderId,
        @Nullable String idempotencyKey,
        PaymentState state,
        @Nullable String currency,
        long amount,
        long captured,
        long refunded,
        long chargedBack,
        List<Refund> refunds,
        List<Dispute> disputes,
        @Nullable String invoiceId,
        @Nullable String subscriptionId,
        @Nullable String customerId,
        boolean imported,
        boolean incompleteHistory,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) @Schema(defaultValue = "false")
        boolean withdrawn,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String mergedInto,
        long version,
        Instant createdAt,
        Instant updatedAt) {

    public record Refund(String id, @Nullable String providerId, long amount, RefundState state) {}

    public record Dispute(String id, String providerId, long amount, long chargedBack, DisputeState state) {}

    public static PaymentView of(PaymentRow row, Accounts accounts, @Nullable String subscriptionId) {
        Payment payment = row.payment();
        Totals totals = payment.totals();
        return new PaymentView(
                row.id(),
                row.account(),
                accounts.sourceOf(row.account()),
                totals.subAccount(),
                row.providerId(),
                row.reference(ReferenceKind.ORDER),
                row.reference(ReferenceKind.IDEMPOTENCY_KEY),
                payment.state(),
                Objects.toString(totals.currency(), null),
                payment.amount(),
                totals.captured(),
                totals.refunded(),
                totals.chargedBack(),
                payment.refunds().stream()
                        .map(refund -> refund(row.account(), refund))
                        .toList(),
                payment.disputes().stream()
                        .map(dispute -> dispute(row.account(), dispute))
                        .toList(),
                row.reference(ReferenceKind.INVOICE),
                subscriptionId,
                row.reference(ReferenceKind.CUSTOMER),
                payment.imported(),
                payment.incompleteHistory(),
                payment.withdrawn(),
                row.mergedInto(),
                row.version(),
                row.createdAt(),
                row.updatedAt());
    }

    private static Refund refund(String account, Payment.Refund refund) {
        String name = refund.operation() != null ? refund.operation() : requireNonNull(refund.providerId());
        return new Refund(Ids.refund(account, name), refund.providerId(), refund.amount(), refund.state());
    }

    private static Dispute dispute(String account, Payment.Dispute dispute) {
        return new Dispute(
                Ids.derive("dsp", account, dispute.providerId()),
                dispute.providerId(),
                dispute.amount(),
                dispute.chargedBack(),
                dispute.state());
    }
}
