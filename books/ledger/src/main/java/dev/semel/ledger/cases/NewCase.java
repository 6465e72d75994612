package dev.semel.ledger.cases;

import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.Reading;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.FactWording;
import dev.semel.ledger.events.ProviderKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A case to open. Its ID is derived from its cause, so one cause opens one case however often it is met. */
public record NewCase(
        String id,
        CaseKind kind,
        String account,
        @Nullable String eventId,
        @Nullable String paymentId,
        String summary,
        CaseEvidence evidence) {

    public static String id(CaseKind kind, String... cause) {
        return Ids.derive(
                "case",
                Stream.concat(Stream.of(kind.toString()), Stream.of(cause)).toArray(String[]::new));
    }

    public static String unreadableId(ProviderKey event) {
        return id(CaseKind.UNREADABLE_EVENT, event.account(), event.id());
    }

    public static NewCase unreadable(Evidence event, String cause) {
        ProviderKey key = event.key();
        return new NewCase(
                unreadableId(key),
                CaseKind.UNREADABLE_EVENT,
                key.account(),
                key.id(),
                null,
                "An event could not be booked in full: " + cause,
                delivery(event));
    }

    public static NewCase conflict(Evidence repeat) {
        ProviderKey key = repeat.key();
        return new NewCase(
                id(
                        CaseKind.CONFLICTING_EVENT,
                        key.account(),
                        key.id(),
                        repeat.fingerprint().toString()),
                CaseKind.CONFLICTING_EVENT,
                key.account(),
                key.id(),
                null,
                "An event's ID came again with another meaning. The first is booked, and the repeat is not",
                delivery(repeat));
    }

    private static CaseEvidence delivery(Evidence event) {
        Optional<Reading.AboutPayment> reading = event.reading(Reading.AboutPayment.class);
        return new CaseEvidence.ReceivedEvent(
                event.type(),
                event.receivedAt(),
                event.place(),
                reading.map(about -> about.subject().id()).orElse(null),
                reading.map(about -> FactWording.of(withoutCustomer(about.facts())))
                        .orElse(null));
    }

    /** A customer decides no case, and a case could open after its customer was erased. */
    private static List<Fact> withoutCustomer(List<Fact> facts) {
        return facts.stream().filter(fact -> Fact.customerIn(fact).isEmpty()).toList();
    }
}
