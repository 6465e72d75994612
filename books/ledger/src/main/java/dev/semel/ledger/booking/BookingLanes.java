package dev.semel.ledger.booking;

import dev.semel.common.Threads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Books a large batch as two halves at once, so that one is being read and derived while the other waits for the database. */
public final class BookingLanes {
    /** Below this, a second transaction costs more than it saves. */
    private static final int FEWEST_RECORDS = 600;

    private BookingLanes() {}

    /** Each group stays whole, and a lane keeps their order. Both lanes have ended when it returns or throws. */
    public static <G, R> List<R> run(Collection<G> groups, ToIntFunction<G> size, Function<List<G>, R> work) {
        if (groups.size() < 2 || groups.stream().mapToInt(size).sum() < FEWEST_RECORDS) {
            return List.of(work.apply(List.copyOf(groups)));
        }
        List<G> left = new ArrayList<>();
        List<G> right = new ArrayList<>();
        int leftLead = 0;
        for (G group : groups) {
            boolean toLeft = leftLead <= 0;
            (toLeft ? left : right).add(group);
            leftLead += (toLeft ? 1 : -1) * size.applyAsInt(group);
        }
        try {
            return start(left, work).thenCombine(start(right, work), List::of).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static <G, R> CompletableFuture<R> start(List<G> lane, Function<List<G>, R> work) {
        return CompletableFuture.supplyAsync(() -> work.apply(lane), task -> Threads.start("lane", task));
    }
}
