package dev.semel.web.access;

import dev.semel.config.Values;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Who may call each route of the private port. A route that is not listed here is refused to everyone. */
public final class AccessTable {
    /** The request attribute that holds the route's rule. */
    public static final String RULE = "rule";

    /** The method, the path, its {@link Permission}, and {@link RouteRule.Limited} unless that is refused. */
    private static final Map<String, RouteRule> RULES =
            """
            GET  /health/liveness                            anyone
            GET  /health/readiness                           anyone
            GET  /metrics                                    anyone
            GET  /openapi.json                               anyone
            GET  /v1/openapi.json                            anyone
            GET  /v1/payments                                read
            GET  /v1/payments/{id}                           read
            GET  /v1/payments/{id}/history                   read
            GET  /v1/balances                                read
            GET  /v1/changes                                 read
            POST /v1/payments                                pay
            POST /v1/payments/{id}/details                   pay
            POST /v1/payments/{id}/capture                   pay
            POST /v1/payments/{id}/cancel                    pay
            POST /v1/payments/{id}/refunds                   refund
            GET  /admin/status                               view
            GET  /admin/events                               view
            GET  /admin/sources                              view
            POST /admin/sources/{name}/send                  repair
            POST /admin/sources/{name}/explain               repair
            POST /admin/sources/{name}/backfill              repair
            GET  /admin/payments                             view             filtered
            GET  /admin/payments.csv                         export_payments  filtered
            GET  /admin/payments/{id}/history                view             filtered
            POST /admin/payments/{id}/refresh                retry            filtered
            GET  /admin/balances                             view             filtered
            GET  /admin/journal                              export           by_source
            GET  /admin/journal.csv                          export           by_source
            POST /admin/journal/mend                         repair
            GET  /admin/cases                                view             filtered
            GET  /admin/cases/{id}                           view             filtered
            POST /admin/cases/retry                          retry            filtered
            POST /admin/cases/resolve                        decide_cases     filtered
            POST /admin/cases/{action}                       retry            filtered
            POST /admin/replay                               repair
            POST /admin/verify                               run_jobs
            POST /admin/positions/reset                      repair
            GET  /admin/writes                               view
            POST /admin/writes/release                       repair
            GET  /admin/forwarding                           view
            GET  /admin/forwarding/recovery                  view
            POST /admin/forwarding/recovery                  repair
            POST /admin/forwarding/{source}/pause            repair
            POST /admin/forwarding/{source}/resume           repair
            POST /admin/forwarding/{source}/skip             repair
            GET  /admin/jobs                                 view
            GET  /admin/jobs/{id}                            view             filtered
            POST /admin/jobs/{id}/cancel                     run_jobs
            POST /admin/uploads/{id}                         keep_books
            POST /admin/imports                              keep_books
            POST /admin/imports/{id}/undo                    keep_books
            POST /admin/reconciliations                      keep_books
            POST /admin/reconciliations/dry-run              keep_books
            POST /admin/reconciliations/{id}/undo            keep_books
            GET  /admin/reconciliations/{id}/discrepancies   view
            GET  /admin/reconciliations/{id}/sheet           export
            GET  /admin/reconciliations/{id}/sheet.csv       export
            GET  /admin/reconciliations/{id}/sheet.xlsx      export
            GET  /admin/payouts                              view             by_source
            GET  /admin/payouts/{id}                         view             by_source
            GET  /admin/bank/imports                         view
            POST /admin/bank/imports                         keep_books
            POST /admin/bank/imports/{id}/undo               keep_books
            GET  /admin/bank/entries                         view
            POST /admin/bank/match                           keep_books
            POST /admin/bank/unmatch                         keep_books
            GET  /admin/books/balances                       view             by_source
            GET  /admin/books/entries                        view             by_source
            GET  /admin/books/openings                       view             by_source
            POST /admin/books/openings                       keep_books
            POST /admin/books/openings/remove                keep_books
            POST /admin/books/assign                         keep_books
            GET  /admin/books/statement                      view
            GET  /admin/books/statement.xlsx                 export
            GET  /admin/books/export                         export           by_source
            GET  /admin/books/months                         view
            POST /admin/books/confirm                        keep_books
            POST /admin/books/close                          keep_books
            POST /admin/books/reopen                         keep_books
            POST /admin/erasures                             erase            filtered
            GET  /admin/approvals                            view             filtered
            GET  /admin/approvals/{id}                       view             filtered
            POST /admin/approvals/{id}/approve               decide_requests  filtered
            POST /admin/approvals/{id}/reject                decide_requests  filtered
            GET  /admin/audit                                read_audit
            GET  /admin/audit.jsonl                          export_audit
            GET  /admin/audit/head                           read_audit
            GET  /admin/audit/check                          read_audit
            GET  /console                                    anyone
            GET  /console/assets/{name}                      anyone
            GET  /console/sign-in                            anyone
            POST /console/sign-in                            anyone
            POST /console/sign-out                           anyone
            GET  /console/sign-on                            anyone
            GET  /console/sign-on/callback                   anyone
            GET  /                                           view             filtered
            GET  /console/sources                            view
            GET  /console/payments                           view             filtered
            GET  /console/payments/{id}                      view             filtered
            GET  /console/event                              view             filtered
            GET  /console/cases                              view             filtered
            GET  /console/cases/{id}                         view             filtered
            POST /console/cases/{id}                         retry            filtered
            GET  /console/replay                             view
            POST /console/replay                             repair
            GET  /console/replay/{id}                        view
            POST /console/replay/{id}/confirm                repair
            GET  /console/reconciliation                     view
            POST /console/reconciliation                     keep_books
            GET  /console/reconciliation/{id}                view
            GET  /console/reconciliation/{id}/sheet.csv      export
            GET  /console/reconciliation/{id}/sheet.xlsx     export
            POST /console/uploads/{id:[0-9a-f]+}             keep_books
            POST /console/jobs/{id}/cancel                   run_jobs
            GET  /console/erasure                            erase            filtered
            POST /console/erasure                            erase            filtered
            GET  /console/approvals                          view             filtered
            GET  /console/approvals/{id}                     view             filtered
            POST /console/approvals/{id}                     decide_requests  filtered
            GET  /console/health                             anyone
            POST /console/payments/{id}/refresh              retry            filtered
            POST /console/cases                              decide_cases     filtered
            GET  /console/jobs                               view
            POST /console/jobs                               run_jobs
            GET  /console/jobs/{id}                          view             filtered
            POST /console/jobs/{id}/confirm                  decide_requests  filtered
            POST /console/sources/{name}/backfill            repair
            POST /console/reconciliation/{id}/undo           keep_books
            POST /console/sources/{name}/explain             repair
            POST /console/reconciliation/fetch               keep_books
            GET  /console/import                             view
            POST /console/import                             keep_books
            POST /console/import/{id}/undo                   keep_books
            GET  /console/recovery                           view
            POST /console/recovery                           repair
            GET  /console/forwarding                         view
            POST /console/forwarding                         repair
            GET  /console/payments.csv                       export_payments  filtered
            GET  /console/books                              view
            POST /console/books                              keep_books
            GET  /console/books/entries                      view
            GET  /console/months                             view
            POST /console/months                             keep_books
            GET  /console/months/compared                    view
            GET  /console/months/export                      export
            GET  /console/payouts                            view
            GET  /console/payouts/{id}                       view
            POST /console/payouts/{id}                       keep_books
            GET  /console/bank                               view
            POST /console/bank                               keep_books
            POST /console/bank/{id}/undo                     keep_books
            POST /console/cases/{id}/assign                  keep_books
            GET  /console/audit                              read_audit
            GET  /console/audit.jsonl                        export_audit
            """.lines().map(AccessTable::parse).collect(Collectors.toUnmodifiableMap(RouteRule::route, rule -> rule));

    private AccessTable() {}

    public static Optional<RouteRule> ruleFor(String method, String template) {
        return Optional.ofNullable(RULES.get((method.equals("HEAD") ? "GET" : method) + " " + template));
    }

    public static Collection<RouteRule> all() {
        return RULES.values();
    }

    private static RouteRule parse(String row) {
        String[] cells = row.split(" +", -1);
        return new RouteRule(
                cells[0] + " " + cells[1],
                Values.oneOf(Permission.class).apply(cells[2]),
                cells.length > 3 ? Values.oneOf(RouteRule.Limited.class).apply(cells[3]) : RouteRule.Limited.REFUSED);
    }
}
