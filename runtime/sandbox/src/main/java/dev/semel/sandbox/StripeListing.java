package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** One kind of object in one account, in order of creation, with Stripe's way of paging through it. */
final class StripeListing<T> {
    private final String kind;
    private final ToLongFunction<T> created;
    private final List<T> items = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    /** Newest first. */
    record Page<T>(List<T> items, boolean hasMore) {
        ObjectNode json(String object, String url, Function<T, ObjectNode> render) {
            ObjectNode page = SandboxJson.object().put("object", object);
            page.putArray("data").addAll(items.stream().map(render).toList());
            return page.put("has_more", hasMore).put("url", url);
        }
    }

    StripeListing(String kind, ToLongFunction<T> created) {
        this.kind = kind;
        this.created = created;
    }

    void add(String id, T item) {
        positions.put(id, items.size());
        items.add(item);
    }

    Optional<T> find(String id) {
        return Optional.ofNullable(positions.get(id)).map(items::get);
    }

    T get(String id, String parameter) {
        return items.get(position(id, parameter));
    }

    Page<T> list(StripeForm form, Predicate<T> filter) {
        Predicate<T> wanted = createdWindow(form).and(filter);
        Optional<String> before = form.text("ending_before");
        if (before.isEmpty()) {
            return olderThan(form, "starting_after", wanted);
        }
        if (form.text("starting_after").isPresent()) {
            throw StripeErrors.badParameter("ending_before", null, "Give starting_after or ending_before, not both.");
        }
        return scan(position(before.get(), "ending_before") + 1, 1, form, wanted);
    }

    Page<T> olderThan(StripeForm form, String cursorParameter, Predicate<T> wanted) {
        int cursor = form.text(cursorParameter)
                .map(id -> position(id, cursorParameter))
                .orElse(items.size());
        return scan(cursor - 1, -1, form, wanted);
    }

    private Page<T> scan(int from, int direction, StripeForm form, Predicate<T> wanted) {
        int limit = form.integer("limit", 1, 100).orElse(10L).intValue();
        List<T> found = new ArrayList<>();
        for (int i = from; i >= 0 && i < items.size() && found.size() <= limit; i += direction) {
            if (wanted.test(items.get(i))) {
                found.add(items.get(i));
            }
        }
        List<T> page = found.subList(0, Math.min(limit, found.size()));
        if (direction > 0) {
            Collections.reverse(page);
        }
        return new Page<>(page, found.size() > limit);
    }

    private Predicate<T> createdWindow(StripeForm form) {
        long never = Long.MAX_VALUE;
        Optional<Long> exactly = form.integer("created", 0, never);
        long from = Math.max(
                form.integer("created[gte]", 0, never).or(() -> exactly).orElse(0L),
                form.integer("created[gt]", 0, never).orElse(-1L) + 1);
        long to = Math.min(
                form.integer("created[lte]", 0, never).or(() -> exactly).orElse(never),
                form.integer("created[lt]", 0, never).orElse(never) - 1);
        return item -> created.applyAsLong(item) >= from && created.applyAsLong(item) <= to;
    }

    private int position(String id, String parameter) {
        Integer position = positions.get(id);
        if (position == null) {
            throw StripeErrors.noSuch(kind, id, parameter);
        }
        return position;
    }
}
