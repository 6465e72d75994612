package dev.semel.console;

import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.PipelineStatus;
import dev.semel.api.operation.OperationHistory;
import dev.semel.common.DatabaseRefusedException;
import dev.semel.common.Health;
import dev.semel.common.OutageException;
import dev.semel.config.Mode;
import dev.semel.config.Values;
import dev.semel.console.view.Chart;
import dev.semel.console.view.DisplayFormat;
import dev.semel.core.PaymentState;
import dev.semel.database.Sql;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.HandlerStatus;
import dev.semel.ledger.Books;
import dev.semel.ledger.flow.Flow;
import dev.semel.ledger.flow.FlowSamples;
import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.JournalTime;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.IngestActivity;
import dev.semel.web.access.Permission;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The front page. Its figures come from Kafka and the database, so they cover every instance. */
@Controller(produces = MediaType.ALL)
@Requires(beans = PageHandler.class)
public record OverviewController(
        PageHandler pages, Books books, Sources sources, PipelineMonitor pipeline, Forwarding forwarding) {
    public static final int BALANCES_LISTED = 100;

    private static final int UNKNOWN_LISTED = 5;
    private static final int RATE_STEPS = 6;
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** One card of the pipeline. {@code waiting} is its lag, or empty if that is unknown. */
    public record Stage(
            String name, String job, String state, String detail, String figure, String unit, String waiting) {}

    /**
     * All that the page shows.
     *
     * @param firstSource the source to try, while the installation has received nothing
     * @param unknown the newest payments whose state is UNKNOWN
     * @param unknownCalls all calls to a provider that have no outcome, refunds among them
     * @param unreadable why the books could not be read, in which case only the status counts
     */
    public record Overview(
            PipelineStatus status,
            List<Stage> stages,
            boolean isEmpty,
            @Nullable Source firstSource,
            URI webhooks,
            Chart.Span span,
            List<Chart> charts,
            List<PaymentView> unknown,
            long unknownCalls,
            List<Balances.Balance> balances,
            @Nullable String unreadable) {}

    @Get("/")
    CompletableFuture<HttpResponse<byte[]>> show(HttpRequest<?> request) {
        return pages.show(request, context -> {
            if (!context.user().may(Permission.VIEW, null)) {
                return HtmlResponses.redirect("/console/payments");
            }
            Chart.Span span =
                    context.query().get("span", Values.oneOf(Chart.Span.class)).orElse(Chart.Span.QUARTER);
            PipelineStatus status = pipeline.status();
            try {
                List<HandlerStatus> handlers = status.isUp("database") ? forwarding.status() : List.of();
                Overview page = books.withDeadline(DEADLINE).snapshot(sql -> read(sql, status, handlers, span));
                return HtmlResponses.page("overview", context, page);
            } catch (OutageException | DatabaseRefusedException e) {
                return HtmlResponses.page(
                        "overview",
                        context,
                        healthAlone(status, span, Health.after(e).detail()));
            }
        });
    }

    /** The health matters most when the books cannot be read. */
    private Overview healthAlone(PipelineStatus status, Chart.Span span, String why) {
        List<Stage> stages = stages(status, count -> Double.NaN).toList();
        return new Overview(
                status, stages, false, null, pages.webhooks(), span, List.of(), List.of(), 0, List.of(), why);
    }

    private Overview read(Sql sql, PipelineStatus status, List<HandlerStatus> handlers, Chart.Span span) {
        Instant now = books.now();
        List<String> accounts = books.accounts().of(null);
        List<IngestActivity.SourceActivity> counted = status.sources();
        boolean isEmpty = counted != null
                && counted.stream().allMatch(source -> source.lastAcceptedAt() == null)
                && books.payments()
                        .list(sql, accounts, Map.of(), null, null, 1)
                        .data()
                        .isEmpty();
        return new Overview(
                status,
                Stream.concat(stages(sql, status, now), handlers.stream().map(OverviewController::stage))
                        .toList(),
                isEmpty,
                sources.all().stream()
                        .filter(source -> source.mode() != Mode.LIVE)
                        .findFirst()
                        .orElse(null),
                pages.webhooks(),
                span,
                Chart.all(sql, span, now),
                books.payments()
                        .list(sql, accounts, Map.of(), PaymentState.UNKNOWN, null, UNKNOWN_LISTED)
                        .data(),
                OperationHistory.unknown(sql).count(),
                books.balances().of(sql, accounts, null, JournalTime.OCCURRED).stream()
                        .limit(BALANCES_LISTED)
                        .toList(),
                null);
    }

    private static Stream<Stage> stages(Sql sql, PipelineStatus status, Instant now) {
        Instant first = FlowSamples.floor(now, FlowSamples.STEP).minus(FlowSamples.STEP.multipliedBy(RATE_STEPS));
        Flow recent = FlowSamples.series(sql, first, FlowSamples.STEP, RATE_STEPS + 1).stream()
                .reduce(Flow.NONE, Flow::plus);
        double seconds = Duration.between(first, now).toMillis() / 1_000.0;
        return stages(status, count -> count.applyAsLong(recent) / seconds);
    }

    private static Stream<Stage> stages(PipelineStatus status, ToDoubleFunction<ToLongFunction<Flow>> perSecond) {
        return Stream.of(
                stage(
                        status,
                        "ingest",
                        "Verifies and stores",
                        perSecond.applyAsDouble(Flow::deliveries),
                        "deliveries/s"),
                stage(status, "dedup", "Drops duplicates", perSecond.applyAsDouble(Flow::examined), "events/s"),
                stage(status, "ledger", "Books each event once", perSecond.applyAsDouble(Flow::events), "events/s"));
    }

    private static Stage stage(PipelineStatus status, String name, String job, double rate, String unit) {
        PipelineStatus.Stage stage = status.stage(name);
        Long lag = stage.lag();
        return new Stage(
                DisplayFormat.label(name),
                job,
                stage.state().name(),
                stage.detail(),
                Double.isNaN(rate)
                        ? "Unknown"
                        : rate == 0 || rate >= 100
                                ? DisplayFormat.number(Math.round(rate))
                                : String.format(Locale.US, rate < 1 ? "%.2f" : "%.1f", rate),
                unit,
                lag == null ? "" : "Lag " + DisplayFormat.number(lag));
    }

    private static Stage stage(HandlerStatus handler) {
        Long unread = handler.unread();
        return new Stage(
                "Forward",
                "To the handler of " + handler.source(),
                DisplayFormat.stateOf(handler),
                handler.heldSince() != null
                        ? "Held after a restore. Choose where to resume on the Forwarding page"
                        : handler.running() ? "" : "No instance is running",
                DisplayFormat.number(handler.backlog()),
                "queued",
                unread == null ? "" : "Lag " + DisplayFormat.number(unread));
    }
}
