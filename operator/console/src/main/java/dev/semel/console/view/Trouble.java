package dev.semel.console.view;

import static java.util.Objects.requireNonNullElse;

import dev.semel.admin.PipelineStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What every page says while something is wrong. It names no cause, since it is also given without a session, which
 * cannot be looked up while the database is away.
 *
 * @param text empty while all is well
 * @param booksAway whether pages cannot be read, so that what they show is old
 * @param booksBehind whether the books may lack events that providers have sent
 */
public record Trouble(String text, boolean booksAway, boolean booksBehind) {
    public static final Trouble NONE = new Trouble("", false, false);
    public static final Trouble SLOW = new Trouble(
            "PostgreSQL or Kafka is slow to answer, so it is not known whether the books are up to date.", false, true);

    /** A stage counts as stalled only after 40 seconds, and a page must not call its books current that long. */
    private static final long LONGEST_WAIT_SECONDS = 10;

    public static Trouble of(PipelineStatus status) {
        List<String> sentences = new ArrayList<>();
        boolean isDatabaseAway = !status.isUp("database");
        if (isDatabaseAway) {
            sentences.add("PostgreSQL is not available.");
        }
        if (!status.isUp("kafka")) {
            sentences.add("Kafka is not available.");
        }
        // Without a server, every stage that needs it is waiting too, which says nothing new.
        if (sentences.isEmpty()) {
            status.stages().stream()
                    .filter(stage -> !status.isUp(stage.name()))
                    .forEach(stage -> sentences.add("The %s stage %s."
                            .formatted(stage.name(), stage.stalled() ? "has stalled" : "is not running")));
        }
        boolean isBehind = status.holdsWrites()
                || Stream.of("database", "kafka", "ingest", "dedup", "ledger").anyMatch(name -> !status.isUp(name));
        Optional<String> slow = Stream.of("dedup", "ledger")
                .filter(name ->
                        requireNonNullElse(status.stage(name).oldestWaitingSeconds(), 0L) >= LONGEST_WAIT_SECONDS)
                .findFirst();
        if (!isBehind && slow.isPresent()) {
            isBehind = true;
            sentences.add(
                    "Events have waited over %d seconds for the %s stage.".formatted(LONGEST_WAIT_SECONDS, slow.get()));
        }
        if (status.holdsWrites()) {
            sentences.add("API writes are held after a restore.");
        }
        if (isBehind && !isDatabaseAway) {
            sentences.add("The books may lack recent events.");
        }
        return new Trouble(String.join(" ", sentences), isDatabaseAway, isBehind);
    }
}
