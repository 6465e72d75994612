package dev.semel.api.operation;

import dev.semel.core.Fingerprint;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationCommand;
import dev.semel.core.operation.OwnFacts;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.util.List;

/** How the machine's own facts and a provider's findings are filed in the ledger. */
public final class OperationEvidence {
    private OperationEvidence() {}

    /** A placeholder is filed under its operation's ID, and a decision under that of its case. */
    public static String eventId(OwnFacts.Key key) {
        return key.decision() ? OperationCases.id(key.operation()) : key.operation();
    }

    static Evidence of(String account, OperationCommand.Book book, Instant now) {
        Operation operation = book.operation();
        ProviderKey key = new ProviderKey(account, eventId(book.key()));
        return book.key().decision()
                ? Evidence.of(key, "operator.decision", Cause.OPERATOR, now, operation.subject(), book.facts())
                : Evidence.of(
                        key,
                        "api." + operation.kind(),
                        Cause.API,
                        operation.createdAt(),
                        operation.subject(),
                        book.facts());
    }

    /** A reply speaks for an earlier moment than a look-up, so each has its own key and neither replaces the other. */
    public static List<Evidence> of(String account, List<Finding> findings, Cause cause, Instant now) {
        return findings.stream()
                .map(finding -> {
                    ProviderKey key = new ProviderKey(account, cause + "_" + finding.digest());
                    return new Evidence(
                            key,
                            cause + "." + finding.type(),
                            cause,
                            Fingerprint.of(1, key.id()),
                            now,
                            null,
                            List.of(finding.reading()));
                })
                .toList();
    }
}
