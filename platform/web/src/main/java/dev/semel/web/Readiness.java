package dev.semel.web;

import dev.semel.common.Health;
import java.util.Map;
import java.util.function.Supplier;

/** The parts that must be up for a listener to be ready, by name. Asking them must not block. */
public record Readiness(Supplier<Map<String, Health>> parts) {}
