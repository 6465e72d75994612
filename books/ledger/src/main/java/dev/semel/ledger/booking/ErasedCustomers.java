package dev.semel.ledger.booking;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.Reading;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Evidence;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The customers that were erased, known by a digest of their ID. No evidence brings their ID back into the books. */
public final class ErasedCustomers {
    private static final String ANY_MERCHANT = "";

    private record Erased(String account, String digest) {}

    private ErasedCustomers() {}

    public static String digest(String customer) {
        return Ids.digest("customer", customer);
    }

    /**
     * Call it before searching for the customer. Every write that names them has then committed, or waits for this
     * transaction. Answers whether the customer is new here.
     */
    public static boolean add(Sql sql, String customer, @Nullable String merchant, Instant now) {
        sql.exists("SELECT begin_erasure(?)", digest(customer));
        return 1
                == sql.update(
                        "INSERT INTO erased_customers (digest, merchant, erased_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                        digest(customer),
                        requireNonNullElse(merchant, ANY_MERCHANT),
                        now);
    }

    /** The answer holds until the caller's transaction ends. */
    public static boolean contains(Sql sql, String account, String customer) {
        return among(sql, List.of(digest(customer))).contains(new Erased(account, digest(customer)));
    }

    /** The evidence without the IDs of erased customers. A batch that names no customer costs no statement. */
    public static List<Evidence> leftOutOf(Sql sql, List<Evidence> batch) {
        Set<String> named = batch.stream()
                .flatMap(evidence -> evidence.reading(Reading.AboutPayment.class).stream())
                .flatMap(reading -> reading.facts().stream())
                .flatMap(fact -> Fact.customerIn(fact).stream())
                .map(ErasedCustomers::digest)
                .collect(Collectors.toSet());
        Set<Erased> erased = named.isEmpty() ? Set.of() : among(sql, named);
        return erased.isEmpty()
                ? batch
                : batch.stream().map(evidence -> without(erased, evidence)).toList();
    }

    private static Set<Erased> among(Sql sql, Collection<String> digests) {
        return Set.copyOf(sql.list("SELECT account, digest FROM erased_among(?)", Erased.class, digests));
    }

    private static Evidence without(Set<Erased> erased, Evidence evidence) {
        Predicate<Fact> isKept = fact -> Fact.customerIn(fact)
                .filter(customer -> erased.contains(new Erased(evidence.key().account(), digest(customer))))
                .isEmpty();
        return evidence.readAs(evidence.readings().stream()
                .map(reading -> reading instanceof Reading.AboutPayment about
                        ? new Reading.AboutPayment(
                                about.subject(),
                                about.facts().stream().filter(isKept).toList(),
                                about.at(),
                                about.providerAmount())
                        : reading)
                .toList());
    }
}
