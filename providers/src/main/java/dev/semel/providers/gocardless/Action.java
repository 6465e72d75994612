package dev.semel.providers.gocardless;

import dev.semel.providers.support.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What an event reports, of the things that concern the books. */
enum Action {
    UNDER_WAY(
            "payments.created",
            "payments.customer_approval_granted",
            "payments.submitted",
            "payments.resubmission_requested"),
    CONFIRMED("payments.confirmed"),
    PAID_OUT("payments.paid_out"),
    FAILED("payments.failed"),
    /** The payout from which an earlier failure is deducted. It makes up for that event if it was lost. */
    FAILURE_SETTLED("payments.late_failure_settled"),
    CANCELLED("payments.cancelled", "payments.customer_approval_denied"),
    CHARGED_BACK("payments.charged_back"),
    CHARGEBACK_CANCELLED("payments.chargeback_cancelled"),
    REFUND_CREATED("refunds.created"),
    REFUND_PAID("refunds.paid", "refunds.refund_settled"),
    REFUND_FAILED("refunds.failed", "refunds.funds_returned");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> types;

    Action(String... types) {
        this.types = List.of(types);
    }

    static List<String> allTypes() {
        return Stream.of(values()).flatMap(action -> action.types.stream()).toList();
    }

    static String typeOf(Fields event) {
        return event.id("resource_type") + "." + event.id("action");
    }

    static Optional<Action> of(Fields event) {
        String type = typeOf(event);
        return Stream.of(values()).filter(action -> action.types.contains(type)).findFirst();
    }

    boolean concernsRefund() {
        return types.get(0).startsWith("refunds.");
    }

    /** The ID of the payment or the refund that the event is about. */
    String resourceOf(Fields event) {
        return event.at("links").id(concernsRefund() ? "refund" : "payment");
    }
}
