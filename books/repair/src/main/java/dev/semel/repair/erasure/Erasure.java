package dev.semel.repair.erasure;

import dev.semel.common.BadInputException;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.database.jobs.JobErasure;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.CustomerReferences;
import dev.semel.ledger.booking.ErasedCustomers;
import dev.semel.ledger.booking.ImportedRows;
import dev.semel.ledger.cases.CaseErasure;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.query.PaymentRow;
import dev.semel.repair.replay.ReplayJob;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Erases what the database holds about a customer, and keeps the money.
 *
 * @param kafka tells what Kafka keeps of the records that it holds at a moment
 */
public record Erasure(Books books, CustomerCalls calls, Function<Instant, List<KafkaCopy>> kafka) {
    private record Audited(String digest, @Nullable String merchant, String reason, int payments) {}

    /** Does the work in the caller's transaction. A dry run does the same, and keeps none of it. */
    public ErasureResult erase(Sql sql, String operator, ErasureRequest request) {
        request.check();
        if (request.merchant() != null
                && Accounts.stored(sql).of(request.merchant()).isEmpty()) {
            throw new BadInputException("merchant is not one that has a source. Check its name in the configuration.");
        }
        // Asked before any lock is taken, because Kafka may be slow to answer.
        List<KafkaCopy> copies = kafka.apply(books.now());
        sql.allowLongStatements();
        return request.dryRun()
                ? sql.rehearse(() -> erase(sql, operator, request, copies))
                : erase(sql, operator, request, copies);
    }

    private ErasureResult erase(Sql sql, String operator, ErasureRequest request, List<KafkaCopy> copies) {
        String customer = request.customer();
        boolean isNew = ErasedCustomers.add(sql, customer, request.merchant(), books.now());
        List<String> accounts = Accounts.stored(sql).of(request.merchant());
        CustomerReferences references = new CustomerReferences(sql, books.ledger(), customer);
        SortedMap<String, String> found = new TreeMap<>(references.accountsByPayment(accounts));
        found.putAll(calls.accountsByPayment(sql, accounts, customer));
        requireOneMerchant(sql, found.values());

        // The searches that remain come first, so that the payments are locked only briefly.
        int cases = CaseErasure.remove(sql, accounts, found.keySet(), customer);
        int jobs = JobErasure.remove(sql, ReplayJob.KIND, "payment", customer);
        new ImportedRows(sql).removeCustomer(accounts, customer);
        List<PaymentRow> payments = references.lock(found.keySet());
        Outbox.removeCustomer(sql, accounts, customer);
        int events = references.removeFrom(payments);
        CustomerCalls.ErasedCalls erased = calls.erase(sql, found.keySet(), customer);

        String digest = ErasedCustomers.digest(customer);
        Audit.record(
                sql,
                operator,
                "erase customer",
                new Audited(digest, request.merchant(), request.reason(), found.size()));
        return new ErasureResult(
                request.dryRun(),
                digest,
                request.merchant(),
                !isNew,
                new ErasureResult.ErasedData(
                        List.copyOf(found.keySet()), events, erased.calls(), erased.storedAnswers(), cases, jobs),
                new ErasureResult.KeptData(erased.unresolved(), namedInReferences(payments, customer)),
                copies);
    }

    /** Merchants choose some customer IDs themselves, so one ID can stand for several people. */
    private static void requireOneMerchant(Sql sql, Collection<String> accounts) {
        List<String> merchants = sql.list(
                "SELECT DISTINCT merchant FROM accounts WHERE account = ANY(?) ORDER BY merchant",
                String.class,
                accounts);
        if (merchants.size() > 1) {
            throw new BadInputException(
                    "The merchants %s each have a customer with this ID, and they may be different people. Name the merchant."
                            .formatted(String.join(" and ", merchants)));
        }
    }

    private static List<String> namedInReferences(List<PaymentRow> payments, String customer) {
        return payments.stream()
                .filter(row -> row.payment().references().entrySet().stream()
                        .anyMatch(reference -> reference.getKey() != ReferenceKind.CUSTOMER
                                && reference.getValue().contains(customer)))
                .map(PaymentRow::id)
                .toList();
    }
}
