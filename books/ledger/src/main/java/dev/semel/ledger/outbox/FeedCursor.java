package dev.semel.ledger.outbox;

import dev.semel.core.Ids;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A reader's place in the changes topic.
 *
 * @param offsets the next offset of each partition, in the order of their numbers
 */
record FeedCursor(String topicId, List<Long> offsets) {

    private static final int RADIX = Character.MAX_RADIX;
    private static final int CHECK_LENGTH = 6;

    /** It ends in a check, so that a cursor that was cut short or mistyped cannot pass for another place. */
    String text() {
        String place = offsets.stream()
                .map(offset -> Long.toString(offset, RADIX))
                .collect(Collectors.joining(".", topicId + ".", "."));
        return place + Ids.digest(place).substring(0, CHECK_LENGTH);
    }

    static Optional<FeedCursor> parse(String text) {
        List<String> parts = List.of(text.split("\\.", -1));
        if (parts.size() < 3) {
            return Optional.empty();
        }
        try {
            List<Long> offsets = parts.subList(1, parts.size() - 1).stream()
                    .map(part -> Long.parseLong(part, RADIX))
                    .toList();
            return Optional.of(new FeedCursor(parts.get(0), offsets))
                    .filter(cursor -> cursor.text().equals(text));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
