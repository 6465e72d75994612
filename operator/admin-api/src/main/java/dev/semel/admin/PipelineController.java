package dev.semel.admin;

import dev.semel.database.Page;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@OperatorApi
@Controller(value = "/admin", produces = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
record PipelineController(PipelineMonitor pipeline, EventTail tail) {

    record EventQuery(
            @QueryValue @Nullable String cursor,
            @QueryValue @Nullable Instant since) {}

    /** Get each stage's health and lag, the sources' counts and the number of open cases. */
    @Get("/status")
    PipelineStatus getStatus() {
        return pipeline.status();
    }

    /** List events as they leave deduplication. With a cursor it waits up to two seconds for one. */
    @Get("/events")
    Page<EventTail.Arrival> listEvents(@RequestBean EventQuery query) {
        return tail.next(query.cursor(), query.since());
    }
}
