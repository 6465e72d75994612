package dev.semel.admin.change;

import dev.semel.database.Sql;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Erases a customer. Only the stored request holds their ID, and it goes when the request ends. */
public record CustomerErasure(ErasureRequest erasure) implements BookChange<ErasureResult> {
    public CustomerErasure {
        erasure.check();
    }

    @Override
    public String summary() {
        return "Erase a customer%s: %s"
                .formatted(erasure.merchant() == null ? "" : " of " + erasure.merchant(), erasure.reason());
    }

    @Override
    public @Nullable String merchant(ChangeTools tools) {
        return erasure.merchant();
    }

    @Override
    public ErasureResult apply(Sql sql, ChangeTools tools, String operator) {
        return tools.erasure().erase(sql, operator, erasure);
    }

    @Override
    public List<String> notes(ErasureResult result) {
        List<String> payments = result.removed().payments();
        return Stream.concat(
                        Stream.of("Payments that lose the customer's data: " + payments.size()),
                        payments.stream().limit(100))
                .toList();
    }
}
