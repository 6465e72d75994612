package dev.semel.importer;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Fact;
import dev.semel.core.Fingerprint;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.ImportQueries;
import dev.semel.providers.imports.ImportedPayment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns an imported payment into evidence for the ledger. */
final class OpeningEvidence {
    /** Any reference in the provider's own events outranks a file's. */
    private static final int RANK = -1;

    private static final String EVENT_PREFIX = "import:";
    private static final String TYPE = "payment.imported";

    /** What stands for a payment that is not imported. */
    static final ImportQueries.Stored NOTHING = new ImportQueries.Stored(Fingerprint.of(1, ""), List.of());

    private OpeningEvidence() {}

    static String eventId(ImportedPayment payment) {
        return EVENT_PREFIX + payment.providerId();
    }

    /** Empty if the ledger has just this already. */
    static Optional<Evidence> of(
            ImportedPayment payment,
            String account,
            ExportWindow export,
            ImportQueries.@Nullable Stored stored,
            Instant now) {
        String providerId = payment.providerId();
        String charge = payment.charge();
        // By itself the ID may be a charge's, which a later event can show to be part of another payment.
        Subject subject = charge == null
                ? new Subject(providerId, Subject.Link.STANDALONE, List.of())
                : new Subject(providerId, Subject.Link.NAMED, List.of(charge));
        Fingerprint names = Fingerprint.of(1, providerId, requireNonNullElse(charge, ""));
        List<Fact> facts = facts(payment, export, stored == null ? List.of() : stored.facts());
        if (new ImportQueries.Stored(names, facts).equals(stored)) {
            return Optional.empty();
        }
        return Optional.of(new Evidence(
                new ProviderKey(account, eventId(payment)),
                TYPE,
                Cause.IMPORT,
                names,
                now,
                null,
                List.of(new Reading.AboutPayment(subject, facts, payment.createdAt(), null))));
    }

    /** Evidence that returns an imported payment's event to what it once held. */
    static Evidence restoring(ProviderKey key, ImportQueries.Stored earlier, Instant now) {
        Subject subject = new Subject(key.id().substring(EVENT_PREFIX.length()), Subject.Link.MENTIONED, List.of());
        List<Fact> facts = earlier.facts();
        return new Evidence(
                key,
                facts.isEmpty() ? "import.undone" : TYPE,
                Cause.IMPORT,
                earlier.fingerprint(),
                now,
                null,
                List.of(new Reading.AboutPayment(
                        subject, facts, facts.isEmpty() ? now : facts.get(0).at(), null)));
    }

    static ImportQueries.Stored asStored(Evidence evidence) {
        return new ImportQueries.Stored(
                evidence.fingerprint(),
                evidence.reading(Reading.AboutPayment.class).orElseThrow().facts());
    }

    private static List<Fact> facts(ImportedPayment payment, ExportWindow export, List<Fact> before) {
        List<Fact> facts = new ArrayList<>(List.of(
                new Fact.Requested(payment.amount(), false, payment.createdAt()),
                new Fact.Progress(payment.stage(), payment.createdAt())));
        payment.totals().forEach((movement, total) -> {
            // A capture of nothing still says that the payment was imported.
            if (total.minorUnits() > 0 || movement == Movement.CAPTURE) {
                Money money = payment.amount().withMinorUnits(total.minorUnits());
                ExportWindow when = exportOfSameTotal(before, movement, money)
                        .filter(export::allows)
                        .orElse(export);
                facts.add(new Fact.Opening(movement, money, when.from(), when.by(), total.at()));
            }
        });
        payment.references()
                .forEach((kind, value) -> facts.add(new Fact.Reference(kind, value, RANK, payment.createdAt())));
        return facts;
    }

    /** A file that is imported again keeps its first export time. A later one would hide the refunds made since. */
    private static Optional<ExportWindow> exportOfSameTotal(List<Fact> before, Movement movement, Money total) {
        for (Fact fact : before) {
            if (fact instanceof Fact.Opening opening
                    && opening.movement() == movement
                    && opening.amount().equals(total)) {
                return Optional.of(new ExportWindow(opening.exportedFrom(), opening.exportedBy(), false));
            }
        }
        return Optional.empty();
    }
}
