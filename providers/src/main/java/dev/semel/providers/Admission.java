package dev.semel.providers;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Whether a request is the provider's. */
public sealed interface Admission {
    /** The provider's own. {@code secret} is the place in the source's list, from 1, of the one that verified it. */
    record Authentic(List<Event> events, int secret) implements Admission {}

    /** {@code detail} is for operators. It quotes nothing of the request, which anyone may have sent. */
    record Refused(Refusal reason, String detail) implements Admission {}

    /**
     * Anyone may have sent it. Its events book nothing by themselves and only make Semel ask the provider, so each
     * needs an ID that no other delivery has.
     */
    record Unsigned(List<Event> events) implements Admission {}

    /** Something must be fetched first. The verdict comes within seconds, and is never deferred again. */
    record Deferred(CompletableFuture<Admission> verdict) implements Admission {}
}
