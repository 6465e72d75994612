package dev.semel.ledger.booking;

import dev.semel.ledger.outbox.PaymentChange;
import java.util.List;
import java.util.stream.Stream;

/**
 * What booking did.
 *
 * @param fresh evidence whose ID was new
 * @param unreadable evidence that could not be booked, whether it became a case or left its old facts standing
 * @param redated payments that had money moved from one date to another
 */
public record BookingResult(int fresh, int unreadable, int redated, List<PaymentChange> changes) {
    public static final BookingResult NOTHING = new BookingResult(0, 0, 0, List.of());

    BookingResult plus(BookingResult other) {
        return new BookingResult(
                fresh + other.fresh,
                unreadable + other.unreadable,
                redated + other.redated,
                Stream.concat(changes.stream(), other.changes.stream()).toList());
    }
}
