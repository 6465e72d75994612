package dev.semel.console.view;

import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.repair.cases.CaseResolver.Decision;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The decisions that a case takes now.
 *
 * @param refused why the others of its kind are not offered
 */
public record CaseChoices(List<Choice> offered, List<String> refused) {
    public static final CaseChoices NONE = new CaseChoices(List.of(), List.of());

    private static final Choice NOTHING = new Choice(Decision.NONE, "Book nothing");

    public record Choice(Decision decision, String label) {}

    /** {@code objection} says why a decision would be refused. */
    public static CaseChoices of(CaseView file, Function<Decision, Optional<String>> objection) {
        Cases.Case found = file.found();
        boolean isOpen = found.state() == CaseState.OPEN;
        boolean lacksOutcome =
                found.kind() == CaseKind.UNRESOLVED_PAYMENT && found.state() == CaseState.RESOLVED && !file.canUndo();
        if (!isOpen && !lacksOutcome) {
            return NONE;
        }
        List<Choice> offered = new ArrayList<>();
        Set<String> refused = new LinkedHashSet<>();
        for (Choice choice : ofKind(found)) {
            Optional<String> why = choice.decision() == Decision.NONE || choice.decision() == Decision.TAKE_REPEAT
                    ? Optional.empty()
                    : objection.apply(choice.decision());
            why.ifPresentOrElse(refused::add, () -> offered.add(choice));
        }
        if (!isOpen) {
            return new CaseChoices(offered, List.of());
        }
        return new CaseChoices(offered.isEmpty() ? List.of(NOTHING) : offered, List.copyOf(refused));
    }

    private static List<Choice> ofKind(Cases.Case found) {
        return switch (found.kind()) {
            case CONFLICTING_EVENT ->
                List.of(
                        new Choice(Decision.NONE, "Keep the version that is booked"),
                        new Choice(Decision.TAKE_REPEAT, "Take the repeat: book it instead"));
            // Resolving it without an outcome would leave the order blocked.
            case UNRESOLVED_PAYMENT ->
                List.of(
                        new Choice(Decision.SUCCEEDED, "The call succeeded"),
                        new Choice(Decision.FAILED, "The call failed"));
            case MISSING_IN_LEDGER, AMOUNT_MISMATCH, REFUND_MISMATCH ->
                List.of(NOTHING, new Choice(Decision.ACCEPT, "Accept the report's line: book it"));
            default -> List.of(NOTHING);
        };
    }

    /** Whether there is more to choose than resolving without a booking. */
    public boolean canBook() {
        return offered.stream().anyMatch(choice -> choice.decision() != Decision.NONE);
    }
}
