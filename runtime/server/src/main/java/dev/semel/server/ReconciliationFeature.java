package dev.semel.server;

import dev.semel.common.BackgroundLoop;
import dev.semel.ledger.Books;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.store.RecheckSweep;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Assembles reconciliation's part of the api role. */
final class ReconciliationFeature {
    private ReconciliationFeature() {}

    static ApiFeature of(RoleContext setup, Books books) {
        SourceReports reports = setup.configuration().reports();
        Reconciler reconciler = new Reconciler(books, setup.sources(), reports);
        BackgroundLoop sweeping =
                BackgroundLoop.every(RecheckSweep.PERIOD, "settlements", new RecheckSweep(books, reports));
        setup.lifecycle().add(() -> sweeping.close(Duration.ofSeconds(5)));
        return new ApiFeature(List.of(reconciler), Map.of(Reconciler.KIND.name(), reconciler));
    }
}
