package dev.semel.providers.adyen;

import dev.semel.core.OperationKind;
import java.util.Arrays;
import java.util.Optional;

/**
 * The {@code reference} of a call that Semel makes: the operation's ID and, where Adyen's 80 characters leave room, the
 * order's. It comes back as the signed {@code merchantReference}.
 *
 * @param cancelled in place of the order, the operation whose payment is cancelled before Adyen has named it
 */
record Reference(Optional<String> operation, String order, Optional<String> cancelled) {
    private static final int LONGEST = 80;

    /** Two operations' IDs fit only if the second goes without this. */
    private static final String PREFIX = "semel_";

    static String ofCancellation(String operation, String payment) {
        return operation + "." + payment.substring(PREFIX.length());
    }

    static String of(String operation, String order) {
        String both = operation + "-" + order;
        return both.length() <= LONGEST ? both : operation;
    }

    static Reference parse(String text) {
        String operation = text.substring(0, Math.min(text.length(), OperationKind.ID_LENGTH));
        if (OperationKind.ofId(operation).isEmpty()) {
            return new Reference(Optional.empty(), text, Optional.empty());
        }
        String rest = text.substring(Math.min(text.length(), OperationKind.ID_LENGTH + 1));
        Optional<String> cancelled = Optional.of(PREFIX + rest)
                .filter(id -> text.startsWith(".", OperationKind.ID_LENGTH)
                        && OperationKind.ofId(id).isPresent());
        return new Reference(Optional.of(operation), cancelled.isPresent() ? "" : rest, cancelled);
    }

    /** The operation, if it is of one of these kinds. */
    Optional<String> operation(OperationKind... kinds) {
        return operation.filter(
                id -> Arrays.asList(kinds).contains(OperationKind.ofId(id).orElseThrow()));
    }
}
