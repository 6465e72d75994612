package dev.semel.ledger.events;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Capture;
import dev.semel.core.Fact.CapturedTotal;
import dev.semel.core.Fact.Dispute;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Monetary;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Progress;
import dev.semel.core.Fact.Reference;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Refund;
import dev.semel.core.Fact.RefundedTotal;
import dev.semel.core.Fact.Released;
import dev.semel.core.Fact.Requested;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored form of facts: a JSON array for each, led by its kind and time. A kind's layout never changes. */
public final class FactCodec {
    /**
     * Earlier versions stored a repeated Stripe total as "captured" and {@code STATED}, dated at the charge's creation.
     * So such a row that is older than its own event is read as {@code RESTATED}, and a true earlier date has this kind.
     */
    private static final String CAPTURED_EARLIER = "captured_earlier";

    private FactCodec() {}

    public static String encode(List<Fact> facts) {
        Instant authorizedAt = authorizedAt(facts);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Fact fact : facts) {
            rows.add(isBackdated(fact, authorizedAt) ? row(CAPTURED_EARLIER, fact) : fields(fact));
        }
        return Json.text(rows);
    }

    /** A text that stored facts contain if, and only if, they name the customer. */
    public static String mentionOf(String customer) {
        return Json.text(ReferenceKind.CUSTOMER) + "," + Json.text(customer) + ",";
    }

    private static Instant authorizedAt(List<Fact> facts) {
        for (Fact fact : facts) {
            if (fact instanceof Progress progress && progress.stage() == Stage.AUTHORIZED) {
                return progress.at();
            }
        }
        return Instant.MIN;
    }

    private static boolean isBackdated(Fact fact, Instant authorizedAt) {
        return fact instanceof CapturedTotal total
                && total.basis() == Basis.STATED
                && total.at().isBefore(authorizedAt);
    }

    private static List<@Nullable Object> fields(Fact fact) {
        if (fact instanceof Progress f) {
            return row("progress", f, f.stage());
        } else if (fact instanceof Reference f) {
            return row("reference", f, f.kind(), f.value(), f.rank());
        } else if (fact instanceof Fact.Answer f) {
            return row("answer", f, f.operation(), f.outcome());
        } else if (fact instanceof Fact.Caveat f) {
            return row("caveat", f, f.kind(), f.id());
        } else if (fact instanceof Requested f) {
            return row("requested", f, f.priority());
        } else if (fact instanceof Capture f) {
            return row("capture", f, f.id(), f.outcome());
        } else if (fact instanceof CapturedTotal f) {
            return row("captured", f, f.basis());
        } else if (fact instanceof Refund f) {
            return row(
                    "refund",
                    f,
                    f.id(),
                    f.operation(),
                    f.outcome(),
                    f.createdAt().toEpochMilli());
        } else if (fact instanceof RefundedTotal f) {
            return row("refunded", f, f.announcesRefund());
        } else if (fact instanceof Fact.Opening f) {
            return row(
                    "opening",
                    f,
                    f.movement(),
                    f.exportedFrom().toEpochMilli(),
                    f.exportedBy().toEpochMilli());
        } else if (fact instanceof Fact.Start f) {
            return row("start", f, f.paymentIsOlder());
        } else if (fact instanceof Released f) {
            return row("released", f);
        } else if (fact instanceof Dispute f) {
            return row("dispute", f, f.id(), f.state(), f.funds(), f.step(), f.idMayBePayments());
        } else if (fact instanceof Fact.DisputeMovement f) {
            return row("dispute_movement", f, f.dispute(), f.id(), f.returned());
        } else if (fact instanceof Fact.Bounced f) {
            return row("bounced", f, f.retryMayTie());
        } else if (fact instanceof Fact.Correction f) {
            return row("correction", f, f.movement(), f.reversal(), f.id(), f.line(), f.replaces(), f.whileTotalIs());
        } else if (fact instanceof Fact.Held f) {
            return row("held", f);
        } else if (fact instanceof Fact.RefundedOrReleased f) {
            return row("refunded_or_released", f, f.uncaptured(), f.versionListsReleases(), f.announcesRefund());
        }
        throw new IllegalStateException("Unhandled fact: " + fact.getClass());
    }

    private static List<@Nullable Object> row(String kind, Fact fact, @Nullable Object... rest) {
        List<@Nullable Object> row = new ArrayList<>();
        row.add(kind);
        row.add(fact.at().toEpochMilli());
        if (fact instanceof Monetary monetary) {
            row.add(monetary.amount().minorUnits());
            row.add(monetary.amount().currency().getCurrencyCode());
        }
        Collections.addAll(row, rest);
        return row;
    }

    public static List<Fact> decode(@Nullable String stored) {
        List<Fact> facts = new ArrayList<>();
        if (stored == null) {
            return facts;
        }
        JsonNode rows = Json.read(stored, JsonNode.class);
        rows.forEach(row -> facts.add(new Reader(row.elements()).fact()));
        Instant authorizedAt = authorizedAt(facts);
        for (int i = 0; i < facts.size(); i++) {
            if (facts.get(i) instanceof CapturedTotal total
                    && isBackdated(total, authorizedAt)
                    && !rows.get(i).get(0).asText().equals(CAPTURED_EARLIER)) {
                facts.set(i, new CapturedTotal(total.amount(), Basis.RESTATED, total.at()));
            }
        }
        return facts;
    }

    private record Reader(Iterator<JsonNode> fields) {

        Fact fact() {
            String kind = text();
            Instant at = time();
            return switch (kind) {
                case "progress" -> new Progress(Stage.valueOf(text()), at);
                case "start" -> new Fact.Start(flag(), at);
                case "caveat" -> new Fact.Caveat(Fact.CaveatKind.valueOf(text()), text(), at);
                case "answer" -> new Fact.Answer(text(), Outcome.valueOf(text()), at);
                case "reference" ->
                    new Reference(
                            ReferenceKind.valueOf(text()), text(), fields.next().intValue(), at);
                default -> monetary(kind, Money.of(fields.next().longValue(), text()), at);
            };
        }

        private Fact monetary(String kind, Money amount, Instant at) {
            return switch (kind) {
                case "requested" -> new Requested(amount, Fact.Priority.valueOf(text()), at);
                case "capture" -> new Capture(text(), amount, Outcome.valueOf(text()), at);
                case "captured" -> new CapturedTotal(amount, Basis.valueOf(text()), at);
                case CAPTURED_EARLIER -> new CapturedTotal(amount, Basis.STATED, at);
                case "refund" ->
                    new Refund(text(), fields.next().textValue(), amount, Outcome.valueOf(text()), time(), at);
                case "refunded" -> new RefundedTotal(amount, flag(), at);
                case "opening" -> new Fact.Opening(Movement.valueOf(text()), amount, time(), time(), at);
                case "released" -> new Released(amount, at);
                case "bounced" -> new Fact.Bounced(amount, flag(), at);
                case "correction" ->
                    new Fact.Correction(
                            Movement.valueOf(text()),
                            flag(),
                            text(),
                            text(),
                            amount,
                            fields.next().longValue(),
                            fields.next().longValue(),
                            at);
                case "held" -> new Fact.Held(amount, at);
                case "refunded_or_released" ->
                    new Fact.RefundedOrReleased(amount, fields.next().longValue(), flag(), flag(), at);
                case "dispute_movement" -> new Fact.DisputeMovement(text(), text(), amount, flag(), at);
                case "dispute" ->
                    new Dispute(
                            text(),
                            amount,
                            DisputeState.valueOf(text()),
                            Funds.valueOf(text()),
                            fields.next().intValue(),
                            flag(),
                            at);
                default ->
                    throw new OperatorException(
                            "The ledger holds a kind of fact from a newer Semel. Upgrade this program.");
            };
        }

        private String text() {
            return fields.next().asText();
        }

        private boolean flag() {
            return fields.next().booleanValue();
        }

        private Instant time() {
            return Instant.ofEpochMilli(fields.next().longValue());
        }
    }
}
