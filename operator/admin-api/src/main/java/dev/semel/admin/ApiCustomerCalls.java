package dev.semel.admin;

import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.operation.OperationErasure;
import dev.semel.database.Sql;
import dev.semel.repair.erasure.CustomerCalls;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Carries out an erasure in the payments API's tables. */
public final class ApiCustomerCalls implements CustomerCalls {
    @Override
    public Map<String, String> accountsByPayment(Sql sql, List<String> accounts, String customer) {
        return OperationErasure.accountsByPayment(sql, accounts, customer);
    }

    @Override
    public ErasedCalls erase(Sql sql, Collection<String> paymentIds, String customer) {
        return new ErasedCalls(
                OperationErasure.erase(sql, paymentIds).size(),
                IdempotencyStore.removeCustomer(sql, paymentIds, customer),
                OperationErasure.unresolved(sql, paymentIds));
    }
}
