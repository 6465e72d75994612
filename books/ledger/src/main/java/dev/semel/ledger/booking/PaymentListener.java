package dev.semel.ledger.booking;

import dev.semel.database.Sql;
import java.util.List;

/** Lets another module keep its own rows in step with payments. It is called in the booking's transaction, once a batch. */
public interface PaymentListener {
    PaymentListener NONE = new PaymentListener() {};

    /** These payments existed before, and have new evidence. */
    default void changed(Sql sql, List<String> paymentIds) {}

    /** Each payment in {@code from} has become part of the one at the same place in {@code into}. */
    default void merged(Sql sql, List<String> from, List<String> into) {}
}
