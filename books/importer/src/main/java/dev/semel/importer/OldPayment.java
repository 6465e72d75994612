package dev.semel.importer;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Fact;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fingerprint;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.ImportQueries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One row's payment.
 *
 * @param charge its other ID at the provider, by which some events name it
 * @param totals of the movements that the file has columns for
 */
record OldPayment(
        String providerId,
        @Nullable String charge,
        Instant createdAt,
        Money amount,
        Fact.Stage stage,
        Map<Movement, Total> totals,
        Map<ReferenceKind, String> references) {
    /** Any reference in the provider's own events outranks a file's. */
    private static final int RANK = -1;

    /** {@code at} is when the money last moved, as nearly as the file says. */
    record Total(long minorUnits, Instant at) {}

    String eventId() {
        return "import:" + providerId;
    }

    long total(Movement movement) {
        Total total = totals.get(movement);
        return total == null ? 0 : total.minorUnits();
    }

    Instant lastDate() {
        return totals.values().stream()
                .map(Total::at)
                .reduce(createdAt, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** Empty if the ledger has just this already. */
    Optional<Evidence> evidence(String account, Export export, ImportQueries.@Nullable Stored stored, Instant now) {
        // By itself the ID may be a charge's, which a later event can show to be part of another payment.
        Subject subject = charge == null
                ? new Subject(providerId, Subject.Link.STANDALONE, List.of())
                : new Subject(providerId, Subject.Link.NAMED, List.of(charge));
        Fingerprint names = Fingerprint.of(1, providerId, requireNonNullElse(charge, ""));
        List<Fact> facts = facts(export, stored == null ? List.of() : stored.facts());
        if (new ImportQueries.Stored(names, facts).equals(stored)) {
            return Optional.empty();
        }
        return Optional.of(new Evidence(
                new ProviderKey(account, eventId()),
                "payment.imported",
                Cause.IMPORT,
                names,
                now,
                null,
                List.of(new Reading.AboutPayment(subject, facts, createdAt, null))));
    }

    private List<Fact> facts(Export export, List<Fact> before) {
        List<Fact> facts = new ArrayList<>(
                List.of(new Fact.Requested(amount, false, createdAt), new Fact.Progress(stage, createdAt)));
        totals.forEach((movement, total) -> {
            // A capture of nothing still says that the payment was imported.
            if (total.minorUnits() > 0 || movement == Movement.CAPTURE) {
                Money money = amount.withMinorUnits(total.minorUnits());
                Export when = exportOfSameTotal(before, movement, money)
                        .filter(export::allows)
                        .orElse(export);
                facts.add(new Fact.Opening(movement, money, when.from(), when.by(), total.at()));
            }
        });
        references.forEach((kind, value) -> facts.add(new Fact.Reference(kind, value, RANK, createdAt)));
        return facts;
    }

    /** Importing a file again must not make it younger, or it would swallow the refunds made in between. */
    private static Optional<Export> exportOfSameTotal(List<Fact> before, Movement movement, Money total) {
        for (Fact fact : before) {
            if (fact instanceof Fact.Opening opening
                    && opening.movement() == movement
                    && opening.amount().equals(total)) {
                return Optional.of(new Export(opening.exportedFrom(), opening.exportedBy(), false));
            }
        }
        return Optional.empty();
    }
}
