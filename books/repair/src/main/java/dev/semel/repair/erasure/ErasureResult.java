package dev.semel.repair.erasure;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an erasure did, or would do.
 *
 * @param digest stands for the customer's ID in the audit log
 * @param merchant null if the ID is erased for every merchant
 * @param repeated whether the customer had been erased before
 * @param kafka the topics that may still hold the customer's data
 */
public record ErasureResult(
        boolean dryRun,
        String digest,
        @Nullable String merchant,
        boolean repeated,
        ErasedData removed,
        KeptData kept,
        List<KafkaCopy> kafka) {
    /**
     * The customer's payments, and how many rows of each kind were changed.
     *
     * @param storedAnswers answers that are kept for idempotency keys
     */
    public record ErasedData(List<String> payments, int events, int apiCalls, int storedAnswers, int cases, int jobs) {}

    /**
     * What the database still holds.
     *
     * @param unresolvedCalls API calls that keep their request until they are settled, and then lose it
     * @param namedInReferences payments whose order ID, idempotency key, invoice ID or subscription ID contains the customer's ID
     */
    public record KeptData(List<String> unresolvedCalls, List<String> namedInReferences) {}
}
