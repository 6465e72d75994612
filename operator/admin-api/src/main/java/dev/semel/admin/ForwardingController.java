package dev.semel.admin;

import static dev.semel.web.Authenticator.CALLER;

import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.HandlerStatus;
import dev.semel.web.Listing;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.scheduling.annotation.ExecuteOn;

@OperatorApi
@Controller(value = "/admin/forwarding", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
record ForwardingController(Forwarding forwarding) {
    /** List the handlers with their backlogs. */
    @Get
    Listing<HandlerStatus> listHandlers() {
        return new Listing<>(forwarding.status());
    }

    /** Stop sending events to a source's handler. */
    @Post("/{source}/pause")
    HandlerStatus pauseForwarding(@RequestAttribute(CALLER) String operator, String source) {
        return forwarding.pause(source, operator);
    }

    /** Send events to a source's handler again. */
    @Post("/{source}/resume")
    HandlerStatus resumeForwarding(@RequestAttribute(CALLER) String operator, String source) {
        return forwarding.resume(source, operator);
    }

    /** Drop all events that wait for a source's handler. */
    @Post("/{source}/skip")
    HandlerStatus skipForwarding(@RequestAttribute(CALLER) String operator, String source) {
        return forwarding.skip(source, operator);
    }
}
