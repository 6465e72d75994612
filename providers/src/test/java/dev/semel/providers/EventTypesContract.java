package dev.semel.providers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.core.Fact;
import dev.semel.core.Reading;
import dev.semel.providers.adapter.EventTypes;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds an adapter's lists of event types against its provider's documented list, and against what it really reads. */
abstract class EventTypesContract {
    abstract Endpoint endpoint();

    /** Every type in the provider's documentation, separated by white space. */
    abstract String documentedTypes();

    /** An event of this type, with the object that the provider sends in it. */
    abstract JsonNode event(String type);

    /** A type that the provider might add. */
    String futureType() {
        return "teleport.completed";
    }

    @Test
    void everyDocumentedTypeIsListed() {
        assertThat(documented()).isNotEmpty().allMatch(types()::knows);
    }

    @Test
    void everyListedTypeIsDocumented() {
        assertThat(documented())
                .containsAll(types().booked())
                .containsAll(types().openingCases())
                .containsAll(types().movingNoMoney());
    }

    @Test
    void aTypeListedAsBookedYieldsFactsAndNoCase() {
        assertThat(types().booked()).isNotEmpty().allSatisfy(type -> {
            assertThat(facts(type)).as(type).isNotEmpty();
            assertThat(read(type)).as(type).noneMatch(Reading.Unreadable.class::isInstance);
        });
    }

    @Test
    void exactlyTheTypesListedAsCasesOpenOne() {
        assertThat(documented().filter(type -> read(type).stream().anyMatch(Reading.Unreadable.class::isInstance)))
                .containsExactlyInAnyOrderElementsOf(types().openingCases());
    }

    @Test
    void noOtherTypeYieldsAnAmount() {
        assertThat(documented().filter(type -> !types().booked().contains(type)))
                .allSatisfy(type -> assertThat(facts(type)).as(type).noneMatch(Fact.Monetary.class::isInstance));
    }

    @Test
    void aTypeThatNobodyHasHeardOfIsMarkedToBeCounted() {
        assertThat(read(futureType())).contains(new Reading.UnknownType());
    }

    private EventTypes types() {
        return endpoint().source().adapter().eventTypes();
    }

    private Stream<String> documented() {
        return Stream.of(documentedTypes().strip().split("\\s+"));
    }

    private List<Reading> read(String type) {
        Event event = endpoint().identify(event(type));
        assertThat(event.type()).isEqualTo(type);
        return endpoint().readInFull(event);
    }

    private List<Fact> facts(String type) {
        return read(type).stream()
                .flatMap(reading ->
                        reading instanceof Reading.AboutPayment about ? about.facts().stream() : Stream.empty())
                .toList();
    }
}
