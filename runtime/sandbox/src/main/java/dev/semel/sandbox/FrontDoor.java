package dev.semel.sandbox;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** Turns HTTP exchanges into calls, and outcomes into replies. A delayed reply holds no thread. */
final class FrontDoor implements HttpHandler {
    private static final System.Logger LOG = System.getLogger(FrontDoor.class.getName());

    private final World world;
    private final StripeSimulator stripe;
    private final AdyenSimulator adyen;
    private final AdyenReports reports;
    private final ShopperPages shopper;
    private final CallProcessor processor;
    private final Map<String, Long> calls = new TreeMap<>();

    FrontDoor(World world, Map<Gateway, String> apiKeys) {
        this.world = world;
        this.stripe = new StripeSimulator(world, requireNonNull(apiKeys.get(Gateway.STRIPE)));
        this.adyen = new AdyenSimulator(world, apiKeys);
        this.reports = new AdyenReports(world, apiKeys);
        this.shopper = new ShopperPages(world);
        this.processor = new CallProcessor(world);
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try {
            SandboxRequest request = SandboxRequest.read(exchange);
            if (request.path().startsWith(Shopper.PATH)) {
                shopper.serve(request).send(exchange);
            } else if (request.path().startsWith(AdyenReports.PATH)) {
                reports.download(request).send(exchange);
            } else if (request.path().startsWith(Treasury.PATH)) {
                world.treasury.serve(request).send(exchange);
            } else {
                serve(request, exchange);
            }
        } catch (Rejection rejection) {
            rejection.reply.send(exchange);
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "The sandbox failed on a request", e);
            SandboxResponse.message(500, "This is a bug in the sandbox, not an injected fault: " + e)
                    .send(exchange);
        }
    }

    Map<String, Long> calls() {
        synchronized (world.books) {
            return new TreeMap<>(calls);
        }
    }

    private void serve(SandboxRequest request, HttpExchange exchange) {
        Turn turn = new Turn(world.faults);
        ReceivedCall call;
        Outcome outcome;
        boolean webhooksFirst;
        synchronized (world.books) {
            call = request.path().startsWith(AdyenSimulator.PATH) ? adyen.open(request) : stripe.open(request);
            calls.merge(call.route(), 1L, Long::sum);
            outcome = processor.process(request, call, turn);
            webhooksFirst = !turn.outbox.isEmpty() && turn.suffers(Fault.WEBHOOK_EARLY);
        }
        if (webhooksFirst) {
            world.webhooks.post(turn.outbox, () -> conclude(exchange, call, outcome, () -> {}));
        } else {
            conclude(exchange, call, outcome, () -> world.webhooks.post(turn.outbox, () -> {}));
        }
    }

    private void conclude(HttpExchange exchange, ReceivedCall call, Outcome outcome, Runnable sequel) {
        Runnable conclusion = () -> {
            outcome.onceDue().run();
            // Closing an exchange that has sent no headers closes its connection.
            outcome.reply().ifPresentOrElse(reply -> call.finish(reply).send(exchange), exchange::close);
            sequel.run();
        };
        if (outcome.delay().isZero()) {
            conclusion.run();
        } else {
            world.timers.after(outcome.delay(), conclusion);
        }
    }
}
