package dev.semel.console;

import dev.semel.api.http.FullHistory;
import dev.semel.common.Json;
import dev.semel.config.Values;
import dev.semel.core.PaymentState;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
import dev.semel.web.Query;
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
@Requires(beans = Pages.class)
public final class PaymentsController {
    private static final int PAGE = 50;

    /** {@code order} is set where the search names one, and {@code events} are those that belong to no payment shown. */
    public record Found(
            Page<PaymentView> payments,
            @Nullable Order order,
            List<ConsoleQueries.Fate> events,
            List<Cases.Case> cases) {}

    public record Detail(PaymentView payment, @Nullable Order order, List<Timeline.Moment> timeline) {}

    public record EventDetail(ConsoleQueries.Fate fate, String source, PaymentHistory.Event event, Payload payload) {}

    private final Pages pages;
    private final Books books;
    private final Sources sources;
    private final Cluster cluster;

    PaymentsController(Pages pages, Books books, Sources sources, Cluster cluster) {
        this.pages = pages;
        this.books = books;
        this.sources = sources;
        this.cluster = cluster;
    }

    @Get("/payments")
    CompletableFuture<HttpResponse<byte[]>> search(HttpRequest<?> request) {
        return pages.show(request, visit -> {
            Form query = visit.query();
            Found found = books.database().snapshot(sql -> find(sql, query));
            boolean isOnlyMatch = !query.get("q").isEmpty()
                    && (query.get("state") + query.get("cursor")).isEmpty()
                    && found.payments().data().size() == 1
                    && found.events().isEmpty();
            return isOnlyMatch
                    ? Html.redirect(Links.payment(found.payments().data().get(0).id()))
                    : Html.page("payments", visit, found);
        });
    }

    @Get("/payments/{id}")
    CompletableFuture<HttpResponse<byte[]>> payment(HttpRequest<?> request, @PathVariable String id) {
        return pages.show(
                request,
                visit -> Html.page("payment", visit, books.database().snapshot(sql -> {
                    PaymentView payment = books.payments()
                            .find(sql, books.accounts().of(null), Query.text("id", id))
                            .orElseThrow(() -> new Problem(404, "No such payment"));
                    return new Detail(
                            payment,
                            Order.of(sql, books, sources, payment).orElse(null),
                            Timeline.of(
                                    Json.tree(FullHistory.of(sql, books, payment)),
                                    payment.account(),
                                    ConsoleQueries.casesOf(sql, books.cases(), payment)));
                })));
    }

    @Get("/event")
    CompletableFuture<HttpResponse<byte[]>> event(HttpRequest<?> request) {
        return pages.show(request, visit -> {
            ProviderKey key =
                    new ProviderKey(visit.query().get("account"), visit.query().get("id"));
            ConsoleQueries.Fate fate = books.database().snapshot(sql -> ConsoleQueries.events(sql, key.id())).stream()
                    .filter(found -> found.key().equals(key))
                    .findFirst()
                    .orElseThrow(() -> new Problem(404, "No such event"));
            PaymentHistory.Event event = books.database()
                    .snapshot(sql -> PaymentHistory.event(sql, key))
                    .orElseThrow();
            return Html.page(
                    "event",
                    visit,
                    new EventDetail(
                            fate,
                            books.accounts().sourceOf(key.account()),
                            event,
                            Payload.fetch(cluster, event.place(), key)));
        });
    }

    private Found find(Sql sql, Form query) {
        String id = query.get("q");
        Page<PaymentView> payments = books.payments()
                .list(
                        sql,
                        books.accounts().of(null),
                        id.isEmpty() ? Map.of() : Map.of(PaymentQueries.Filter.ANY_ID, id),
                        query.get("state", Values.oneOf(PaymentState.class)).orElse(null),
                        query.get("cursor", Cursor::parse).orElse(null),
                        PAGE);
        if (id.isEmpty()) {
            return new Found(payments, null, List.of(), List.of());
        }
        Set<String> shown = payments.data().stream().map(PaymentView::id).collect(Collectors.toSet());
        // Two merchants can use one order ID, and then no one verdict fits the list.
        Optional<Order> order = payments.data().stream()
                .findFirst()
                .filter(first -> id.equals(first.orderId()))
                .flatMap(first -> Order.of(sql, books, sources, first))
                .filter(whole -> whole.payments().equals(payments));
        return new Found(
                payments,
                order.orElse(null),
                ConsoleQueries.events(sql, id).stream()
                        .filter(event -> !shown.contains(event.paymentId()))
                        .toList(),
                ConsoleQueries.casesNamed(sql, books.cases(), id));
    }
}
