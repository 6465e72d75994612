package dev.semel.console;

import dev.semel.admin.PaymentsDownload;
import dev.semel.admin.RefreshedPayment;
import dev.semel.admin.RepairController;
import dev.semel.api.http.FullHistory;
import dev.semel.api.http.PaymentFilter;
import dev.semel.api.http.Reads;
import dev.semel.console.view.CaseRow;
import dev.semel.console.view.Form;
import dev.semel.console.view.Links;
import dev.semel.console.view.OrderSummary;
import dev.semel.console.view.PageContext;
import dev.semel.console.view.PayloadView;
import dev.semel.console.view.PaymentStory;
import dev.semel.console.view.Timeline;
import dev.semel.console.view.Trouble;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.EventOutcome;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import dev.semel.web.access.Permission;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import jakarta.inject.Named;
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
public record PaymentPageController(
        PageHandler pages,
        Books books,
        Sources sources,
        Cluster cluster,
        RepairController repairs,
        Reads reads,
        @Named(WorkerPool.READ) WorkerPool readers) {
    public static final List<String> FILTERS =
            List.of("state", "source", "since", "until", "currency", "least", "most");

    private static final int PAGE = 50;

    /** {@code order} is set where the search names one, and {@code events} are those that belong to no payment shown. */
    public record SearchResults(
            Page<PaymentView> payments,
            @Nullable OrderSummary order,
            List<EventOutcome> events,
            List<CaseRow> cases,
            List<String> sources) {}

    public record Detail(
            PaymentView payment, @Nullable OrderSummary order, List<String> story, List<Timeline.Item> timeline) {}

    public record EventDetail(EventOutcome result, String source, PaymentHistory.Event event, PayloadView payload) {}

    @Get("/payments")
    CompletableFuture<HttpResponse<byte[]>> search(HttpRequest<?> request) {
        return pages.show(request, context -> {
            Form query = context.query();
            Trouble trouble = query.get("q").isEmpty()
                    ? Trouble.NONE
                    : pages.status().now().join();
            SearchResults found = books.snapshot(sql -> find(sql, query, visibleTo(context), trouble));
            boolean isOnlyMatch = !query.get("q").isEmpty()
                    && !isNarrowed(query)
                    && found.payments().data().size() == 1
                    && found.events().isEmpty();
            return isOnlyMatch
                    ? HtmlResponses.redirect(
                            Links.payment(found.payments().data().get(0).id()))
                    : HtmlResponses.page("payments", context, found);
        });
    }

    @Get("/payments.csv")
    CompletableFuture<HttpResponse<?>> download(HttpRequest<?> request) {
        return pages.download(request, readers, context -> {
            PaymentFilter filter = filter(context.query());
            List<String> within = context.user().accounts(Permission.EXPORT_PAYMENTS, books.accounts());
            return () -> PaymentsDownload.of(reads, filter, within);
        });
    }

    public static boolean isNarrowed(Form query) {
        return !query.get("cursor").isEmpty()
                || FILTERS.stream().anyMatch(name -> !query.get(name).isEmpty());
    }

    private static PaymentFilter filter(Form query) {
        return query.query(
                        Map.of(
                                "any_id",
                                query.get("q"),
                                "min_amount",
                                query.minorUnits("least"),
                                "max_amount",
                                query.minorUnits("most")),
                        "state",
                        "source",
                        "since",
                        "until",
                        "currency")
                .as(PaymentFilter.class);
    }

    @Get("/payments/{id}")
    CompletableFuture<HttpResponse<byte[]>> payment(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(request, context -> {
            Trouble trouble = pages.status().now().join();
            return HtmlResponses.page(
                    "payment", context, books.snapshot(sql -> detail(sql, id, visibleTo(context), trouble)));
        });
    }

    @Post(value = "/payments/{id}/refresh", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> refresh(HttpRequest<?> request, @PathVariable String id) {
        return pages.change(request, (context, form) -> {
            RefreshedPayment refreshed = repairs.refreshPayment(context.user(), id);
            return HtmlResponses.redirect(context.afterwards(
                    Links.payment(refreshed.payment().id()),
                    refreshed.changed()
                            ? "The provider was asked, and its answer is booked."
                            : "The provider was asked, and nothing has changed."));
        });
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

    private Detail detail(Sql sql, String id, List<String> within, Trouble trouble) {
        PaymentView payment = books.payments()
                .find(sql, within, Query.text("id", id))
                .orElseThrow(() -> new Problem(404, "No such payment"));
        List<Cases.Case> cases = books.cases().ofPayment(sql, payment.account(), payment.id());
        OrderSummary order =
                OrderSummary.of(sql, books, sources, payment, trouble).orElse(null);
        FullHistory history = FullHistory.of(sql, books, payment);
        return new Detail(payment, order, PaymentStory.of(payment, history.journal()), Timeline.of(history, cases));
    }

    private SearchResults find(Sql sql, Form query, List<String> within, Trouble trouble) {
        String id = query.get("q");
        Page<PaymentView> payments = reads.payments(sql, filter(query), within, query.orNull("cursor"), PAGE);
        List<String> names = within.stream().map(books.accounts()::sourceOf).toList();
        if (id.isEmpty()) {
            return new SearchResults(payments, null, List.of(), List.of(), names);
        }
        Set<String> shown = payments.data().stream().map(PaymentView::id).collect(Collectors.toSet());
        // Two merchants can use one order ID, and then no one verdict fits the list.
        Optional<OrderSummary> order = payments.data().stream()
                .findFirst()
                .filter(first -> id.equals(first.orderId()))
                .flatMap(first -> OrderSummary.of(sql, books, sources, first, trouble))
                .filter(whole -> whole.payments().equals(payments));
        return new SearchResults(
                payments,
                order.orElse(null),
                EventOutcome.find(sql, id).stream()
                        .filter(event -> !shown.contains(event.paymentId())
                                && within.contains(event.key().account()))
                        .toList(),
                CaseRow.of(
                        sql,
                        books,
                        books.cases().search(sql, id).stream()
                                .filter(found -> within.contains(found.account()))
                                .toList()),
                names);
    }

    private List<String> visibleTo(PageContext context) {
        return context.user().accounts(Permission.VIEW, books.accounts());
    }
}
