package dev.semel.web;

import dev.semel.common.Health;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.Map;
import java.util.TreeMap;

@Controller("/health")
record HealthController(Readiness readiness) {
    /** Always up while the process answers, because a restart fixes neither an outage nor a halted stage. */
    @Get("/liveness")
    HttpResponse<byte[]> alive() {
        return Responses.json(Map.of("status", "UP"));
    }

    /** This route needs no token, so it gives states without their reasons. */
    @Get("/readiness")
    HttpResponse<byte[]> ready() {
        Map<String, Health.State> parts = new TreeMap<>();
        readiness.parts().get().forEach((name, health) -> parts.put(name, health.state()));
        if (Listener.isStopAnnounced()) {
            return Problem.unavailable("Stopping").with("parts", parts).response();
        }
        if (parts.values().stream().allMatch(state -> state == Health.State.UP)) {
            return Responses.json(Map.of("status", "UP", "parts", parts));
        }
        return Problem.unavailable("Not ready").with("parts", parts).response();
    }
}
