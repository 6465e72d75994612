package dev.semel.repair.erasure;

import dev.semel.database.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What an erasure needs from the payments API, which this module cannot see. Both run in the caller's transaction. */
public interface CustomerCalls {
    /** {@code unresolved} are the IDs of the calls that keep their request until they are settled. */
    record ErasedCalls(int calls, int storedAnswers, List<String> unresolved) {}

    /** The account of each payment that a call named the customer for. */
    Map<String, String> accountsByPayment(Sql sql, List<String> accounts, String customer);

    /** The caller holds the payments' locks. */
    ErasedCalls erase(Sql sql, Collection<String> paymentIds, String customer);
}
