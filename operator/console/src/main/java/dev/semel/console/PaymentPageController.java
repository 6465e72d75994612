package dev.semel.console;

import dev.semel.api.http.FullHistory;
import dev.semel.config.Values;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.OrderSummary;
import dev.semel.console.view.PageContext;
import dev.semel.console.view.PayloadView;
import dev.semel.console.view.Timeline;
import dev.semel.core.PaymentState;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.EventOutcome;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.access.Permission;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Search, a payment, and one of its events. */
@Controller(value = "/console", produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record PaymentPageController(PageHandler pages, Books books, Sources sources, Cluster cluster) {
    private static final int PAGE = 50;

    /** {@code order} is set where the search names one, and {@code events} are those that belong to no payment shown. */
    public record SearchResults(
            Page<PaymentView> payments,
            @Nullable OrderSummary order,
            List<EventOutcome> events,
            List<Cases.Case> cases) {}

    public record Detail(PaymentView payment, @Nullable OrderSummary order, List<Timeline.Item> timeline) {}

    public record EventDetail(EventOutcome result, String source, PaymentHistory.Event event, PayloadView payload) {}

    @Get("/payments")
    CompletableFuture<HttpResponse<byte[]>> search(HttpRequest<?> request) {
        return pages.show(request, context -> {
            Form query = context.query();
            SearchResults found = books.snapshot(sql -> find(sql, query, visibleTo(context)));
            boolean isOnlyMatch = !query.get("q").isEmpty()
                    && (query.get("state") + query.get("cursor")).isEmpty()
                    && found.payments().data().size() == 1
                    && found.events().isEmpty();
            return isOnlyMatch
                    ? HtmlResponses.redirect(
                            Links.payment(found.payments().data().get(0).id()))
                    : HtmlResponses.page("payments", context, found);
        });
    }

    @Get("/payments/{id}")
    CompletableFuture<HttpResponse<byte[]>> payment(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(
                request,
                context -> HtmlResponses.page(
                        "payment", context, books.snapshot(sql -> detail(sql, id, visibleTo(context)))));
    }

    @Get("/event")
    CompletableFuture<HttpResponse<byte[]>> event(HttpRequest<?> request) {
        return pages.show(request, context -> {
            ProviderKey key = new ProviderKey(
                    context.query().get("account"), context.query().get("id"));
            EventOutcome result = books.snapshot(sql -> EventOutcome.find(sql, key.id())).stream()
                    .filter(found ->
                            found.key().equals(key) && visibleTo(context).contains(key.account()))
                    .findFirst()
                    .orElseThrow(() -> new Problem(404, "No such event"));
            PaymentHistory.Event event =
                    books.snapshot(sql -> PaymentHistory.event(sql, key)).orElseThrow();
            PayloadView payload = pages.payloadsFor(context, books, cluster).of(event.place(), key);
            String source = books.accounts().sourceOf(key.account());
            return HtmlResponses.page("event", context, new EventDetail(result, source, event, payload));
        });
    }

    private Detail detail(Sql sql, String id, List<String> within) {
        PaymentView payment = books.payments()
                .find(sql, within, Query.text("id", id))
                .orElseThrow(() -> new Problem(404, "No such payment"));
        List<Cases.Case> cases = books.cases().ofPayment(sql, payment.account(), payment.id());
        OrderSummary order = OrderSummary.of(sql, books, sources, payment).orElse(null);
        return new Detail(payment, order, Timeline.of(FullHistory.of(sql, books, payment), cases));
    }

    private SearchResults find(Sql sql, Form query, List<String> within) {
        String id = query.get("q");
        Page<PaymentView> payments = books.payments()
                .list(
                        sql,
                        within,
                        id.isEmpty() ? Map.of() : Map.of(PaymentQueries.Filter.ANY_ID, id),
                        query.get("state", Values.oneOf(PaymentState.class)).orElse(null),
                        query.get("cursor", Cursor::parse).orElse(null),
                        PAGE);
        if (id.isEmpty()) {
            return new SearchResults(payments, null, List.of(), List.of());
        }
        Set<String> shown = payments.data().stream().map(PaymentView::id).collect(Collectors.toSet());
        // Two merchants can use one order ID, and then no one verdict fits the list.
        Optional<OrderSummary> order = payments.data().stream()
                .findFirst()
                .filter(first -> id.equals(first.orderId()))
                .flatMap(first -> OrderSummary.of(sql, books, sources, first))
                .filter(whole -> whole.payments().equals(payments));
        return new SearchResults(
                payments,
                order.orElse(null),
                EventOutcome.find(sql, id).stream()
                        .filter(event -> !shown.contains(event.paymentId())
                                && within.contains(event.key().account()))
                        .toList(),
                books.cases().search(sql, id).stream()
                        .filter(found -> within.contains(found.account()))
                        .toList());
    }

    private List<String> visibleTo(PageContext context) {
        return context.user().accounts(Permission.VIEW, books.accounts());
    }
}
