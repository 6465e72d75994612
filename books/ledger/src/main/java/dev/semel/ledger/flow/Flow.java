package dev.semel.ledger.flow;

import java.util.LongSummaryStatistics;

/**
 * What passed through the pipeline in a stretch of time.
 *
 * @param deliveries requests that ingest acknowledged
 * @param refusals requests that it found not authentic
 * @param examined records that deduplication read
 * @param events first copies that reached the ledger
 * @param waitedMillis from receipt to the ledger, summed over those events
 */
public record Flow(
        long deliveries,
        long refusals,
        long examined,
        long events,
        long duplicates,
        long waitedMillis,
        long slowestMillis) {
    public static final Flow NONE = new Flow(0, 0, 0, 0, 0, 0, 0);

    public static Flow ingested(long deliveries, long refusals) {
        return new Flow(deliveries, refusals, 0, 0, 0, 0, 0);
    }

    public static Flow deduplicated(long examined) {
        return new Flow(0, 0, examined, 0, 0, 0, 0);
    }

    public static Flow booked(LongSummaryStatistics waitsInMillis, long duplicates) {
        return new Flow(
                0,
                0,
                0,
                waitsInMillis.getCount(),
                duplicates,
                waitsInMillis.getSum(),
                Math.max(0, waitsInMillis.getMax()));
    }

    public Flow plus(Flow other) {
        return new Flow(
                deliveries + other.deliveries,
                refusals + other.refusals,
                examined + other.examined,
                events + other.events,
                duplicates + other.duplicates,
                waitedMillis + other.waitedMillis,
                Math.max(slowestMillis, other.slowestMillis));
    }

    public long meanMillis() {
        return events == 0 ? 0 : waitedMillis / events;
    }
}
