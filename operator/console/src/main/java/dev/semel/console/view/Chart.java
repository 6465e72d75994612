package dev.semel.console.view;

import dev.semel.database.Sql;
import dev.semel.ledger.flow.Flow;
import dev.semel.ledger.flow.FlowSamples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * A bar chart of recent traffic.
 *
 * @param top the value of a bar of full height
 */
public record Chart(String title, String headline, String note, String tone, String top, List<Bar> bars) {
    /** {@code height} is in percent of the highest bar. */
    public record Bar(int height, String label) {}

    /** How far back the charts look. */
    public enum Span {
        QUARTER("15 minutes", FlowSamples.STEP, 90),
        HOUR("1 hour", Duration.ofMinutes(1), 60),
        DAY("24 hours", Duration.ofMinutes(15), 96);

        private final String label;
        private final Duration step;
        private final int steps;

        Span(String label, Duration step, int steps) {
            this.label = label;
            this.step = step;
            this.steps = steps;
        }

        public String label() {
            return label;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static List<Chart> all(Sql sql, Span span, Instant now) {
        Instant first = FlowSamples.floor(now, span.step).minus(span.step.multipliedBy(span.steps - 1));
        Series series = new Series(first, span.step, FlowSamples.series(sql, first, span.step, span.steps));
        Flow sum = series.flows().stream().reduce(Flow.NONE, Flow::plus);
        boolean idle = sum.events() == 0;
        return List.of(
                series.counts("Deliveries", "acknowledged", "busy", Flow::deliveries),
                series.counts("Duplicates", "kept out of the books", "good", Flow::duplicates),
                series.counts("Refusals", "not authentic", "bad", Flow::refusals),
                series.chart(
                        "Receipt to ledger",
                        idle ? "–" : DisplayFormat.millis(sum.meanMillis()),
                        idle ? "no events" : "mean; slowest " + DisplayFormat.millis(sum.slowestMillis()),
                        "warn",
                        Flow::meanMillis,
                        DisplayFormat::millis));
    }

    private record Series(Instant first, Duration step, List<Flow> flows) {
        Chart counts(String title, String note, String tone, ToLongFunction<Flow> measure) {
            String total =
                    DisplayFormat.number(flows.stream().mapToLong(measure).sum());
            return chart(title, total, note, tone, measure, DisplayFormat::number);
        }

        Chart chart(
                String title,
                String headline,
                String note,
                String tone,
                ToLongFunction<Flow> measure,
                LongFunction<String> wording) {
            long top = flows.stream().mapToLong(measure).max().orElse(0);
            List<Bar> bars = IntStream.range(0, flows.size())
                    .mapToObj(place -> {
                        long value = measure.applyAsLong(flows.get(place));
                        return new Bar(
                                value == 0 ? 0 : (int) Math.max(3, 100 * value / top),
                                DisplayFormat.time(first.plus(step.multipliedBy(place))) + ": " + wording.apply(value));
                    })
                    .toList();
            return new Chart(title, headline, note, tone, top == 0 ? "" : wording.apply(top), bars);
        }
    }
}
