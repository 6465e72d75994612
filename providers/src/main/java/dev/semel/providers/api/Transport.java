package dev.semel.providers.api;

import java.time.Instant;
import java.util.Map;

/** How an adapter reaches its provider and tells the time. {@link Endpoint} does so over HTTP, and the simulation in memory. */
public interface Transport {
    Endpoint.Response post(Call call, Map<String, String> headers) throws Endpoint.NoResponse;

    Endpoint.Response get(String pathAndQuery, Map<String, String> headers) throws Endpoint.NoResponse;

    Instant now();

    /** Whether the base URL has a path of its own, such as an API version. */
    boolean hasPath();

    /** How many calls may be under way at once. */
    int concurrency();
}
