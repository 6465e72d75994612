package dev.semel.reconciliation.matching;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.query.PaymentSnapshot;
import dev.semel.providers.report.Line;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One difference, with a line, an entry or both.
 *
 * @param reported the line's amount, less what the report releases of it
 */
public record Discrepancy(
        DiscrepancyType fault,
        @Nullable PaymentSnapshot payment,
        @Nullable StoredLine stored,
        long reported,
        @Nullable LedgerMovement entry) {
    /** The same difference is the same case. One that an operator has resolved is a new case once an amount changes. */
    public String id() {
        String subject = stored != null
                ? stored.id()
                : String.join(
                        ":",
                        requireNonNull(payment).id(),
                        words(),
                        requireNonNull(entry).id(),
                        String.valueOf(entry.due()));
        return NewCase.id(
                kind(),
                fault.name(),
                subject,
                stored == null ? "" : reportedMoney(),
                entry == null ? "" : entry.id() + ":" + entry.amount());
    }

    public CaseKind kind() {
        return fault.kindFor(
                entry != null
                        ? entry.movement() == Movement.REFUND
                        : line().kind().movement().equals(Optional.of(Movement.REFUND)));
    }

    @Nullable
    public String paymentId() {
        return payment == null ? null : payment.id();
    }

    public Instant at() {
        return stored != null
                ? line().at()
                : requireNonNull(requireNonNull(entry).due());
    }

    public NewCase asCase(String account) {
        return new NewCase(id(), kind(), account, null, paymentId(), summary(), evidence(null));
    }

    private String summary() {
        String movement = words();
        return switch (fault) {
            case UNKNOWN_TYPE ->
                "The report has a line of type \"%s\" for %s, which Semel does not know%s"
                        .formatted(
                                line().type(),
                                reportedMoney(),
                                line().settlement().net() < 0 ? " as a debit" : " as a credit");
            case REPEATED -> "The report settles one %s of %s twice".formatted(movement, reportedMoney());
            case BOOKED_TWICE ->
                "The report has one %s of %s, and the ledger has two, which is more than the payment allows"
                        .formatted(movement, reportedMoney());
            case BOOKED_APART ->
                "The report has one %s of %s, and the ledger also books it as the payment %s"
                        .formatted(movement, reportedMoney(), otherName());
            case NOT_BOOKED, BEFORE_START ->
                "The report has a %s of %s, and the ledger has %s"
                        .formatted(movement, reportedMoney(), payment == null ? "no such payment" : "none");
            case FAILED_HERE ->
                "The report has a %s of %s, and in the ledger it failed".formatted(movement, reportedMoney());
            case PENDING_HERE ->
                "The report has a %s of %s, and in the ledger it is still pending".formatted(movement, reportedMoney());
            case OTHER_AMOUNT ->
                "The report has a %s of %s, and the ledger has %s".formatted(movement, reportedMoney(), bookedMoney());
            case OTHER_CURRENCY ->
                "The report has a %s of %s, and the payment is in %s. If it was converted, export the report with the amount in the payment's own currency"
                        .formatted(movement, reportedMoney(), currency());
            case NOT_REPORTED ->
                "The ledger has a %s of %s on %s, and the reports for that time do not"
                        .formatted(movement, bookedMoney(), at().truncatedTo(ChronoUnit.SECONDS));
        };
    }

    public CaseEvidence.Mismatch evidence(@Nullable String caseId) {
        String providerId = payment != null && payment.providerId() != null
                ? payment.providerId()
                : stored == null ? "" : stored.name();
        String movementId =
                stored != null ? stored.movementId() : requireNonNull(entry).id();
        return new CaseEvidence.Mismatch(
                providerId.isEmpty() ? null : providerId,
                words(),
                movementId.isEmpty() ? null : movementId,
                at(),
                stored == null ? null : stored.file(),
                stored == null ? null : line().number(),
                stored == null ? null : stored.id(),
                stored == null ? null : line().type(),
                stored == null ? null : reported,
                stored == null ? null : line().amount().currency().getCurrencyCode(),
                entry == null ? null : entry.amount(),
                entry == null ? null : currency().getCurrencyCode(),
                caseId);
    }

    private String otherName() {
        return line().names().movement().isEmpty()
                ? line().names().fallback()
                : line().names().movement();
    }

    private String words() {
        return stored != null
                ? stored.kind().toString().replace('_', ' ')
                : requireNonNull(entry).movement().name().toLowerCase(Locale.ROOT)
                        + (entry.reversal() ? " reversal" : "");
    }

    private Line line() {
        return requireNonNull(stored).line();
    }

    private String reportedMoney() {
        return line().amount().withMinorUnits(reported).toString();
    }

    private String bookedMoney() {
        return Money.format(requireNonNull(entry).amount(), currency()) + " " + currency();
    }

    private Currency currency() {
        return requireNonNull(requireNonNull(payment).payment().totals().currency());
    }
}
