package dev.semel.sandbox;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes a call through faults and idempotency to its effect. Runs under the world's lock and never waits. */
final class CallProcessor {
    private final World world;
    private final IdempotencyKeys keys;
    private final Set<IdempotencyKeys.Key> struckByCard = new HashSet<>();
    private final Set<IdempotencyKeys.Key> refusedFromNowOn = new HashSet<>();

    CallProcessor(World world) {
        this.world = world;
        this.keys = new IdempotencyKeys(world.clock);
    }

    Outcome process(SandboxRequest request, ReceivedCall call, Turn turn) {
        IdempotencyKeys.Key key = new IdempotencyKeys.Key(call.keyScope(), request.idempotencyKey());
        if (request.isWrite() && refusedFromNowOn.contains(key)) {
            return Outcome.answer(call.refusedResend());
        }
        // A test card's fault strikes once for each key, so that the retry gets through. A missing method stays
        // missing.
        call.card()
                .flatMap(TestCard::faultOnPayment)
                .filter(fault ->
                        fault == Fault.METHOD_NOT_CONFIGURED || key.text().isEmpty() || struckByCard.add(key))
                .ifPresent(turn::force);

        if (turn.suffers(Fault.LOST_REQUEST)) {
            return Outcome.disconnect(Duration.ZERO);
        }
        if (turn.suffers(Fault.HANG)) {
            return Outcome.disconnect(world.delays.hang());
        }
        if (turn.suffers(Fault.RATE_LIMITED)) {
            return Outcome.answer(call.rateLimited());
        }
        try {
            return request.isWrite()
                    ? write(call, key, turn)
                    : promptOrSlow(call.validate().run(turn), turn, () -> {});
        } catch (Rejection rejection) {
            return Outcome.answer(rejection.reply);
        }
    }

    private Outcome write(ReceivedCall call, IdempotencyKeys.Key key, Turn turn) {
        Optional<IdempotencyKeys.Use> earlier = keys.find(key);
        if (earlier.isPresent()) {
            SandboxResponse stored = earlier.get().reply;
            if (stored == null) {
                return Outcome.answer(call.keyInFlight());
            }
            if (!turn.suffers(Fault.EXPIRED_KEY)) {
                return overTheNetwork(
                        call.repeated(stored, earlier.get().fingerprint.equals(call.fingerprint())), turn, () -> {});
            }
            keys.forget(key);
        }
        Work work = call.validate();
        return call.card().isPresent() && turn.suffers(Fault.METHOD_NOT_CONFIGURED)
                ? Outcome.answer(call.methodNotConfigured())
                : execute(call, work, key, turn);
    }

    private Outcome execute(ReceivedCall call, Work work, IdempotencyKeys.Key key, Turn turn) {
        IdempotencyKeys.Use use = keys.begin(key, call);
        if (!key.text().isEmpty() && turn.suffers(Fault.IN_FLIGHT_CONFLICT)) {
            world.later(laterTurn -> use.reply = work.replyOrRejection(laterTurn));
            return Outcome.answer(call.keyInFlight());
        }
        if (turn.suffers(Fault.ERROR_WITHOUT_EFFECT)) {
            SandboxResponse error = call.serverError();
            use.reply = error;
            if (!call.storesServerErrors()) {
                keys.forget(key);
            }
            return Outcome.answer(error);
        }
        if (turn.suffers(Fault.ERROR_THEN_SUCCESS)) {
            SandboxResponse error = call.serverError();
            if (call.storesServerErrors()) {
                use.reply = error;
                world.later(work::replyOrRejection);
            } else {
                use.reply = work.replyOrRejection(turn);
            }
            return Outcome.answer(error);
        }
        SandboxResponse reply = work.replyOrRejection(turn);
        if (!key.text().isEmpty() && turn.suffers(Fault.RESEND_REFUSED)) {
            refusedFromNowOn.add(key);
            // A prompt webhook would settle the call before anyone had sent it again.
            List<Webhooks.Letter> letters = List.copyOf(turn.outbox);
            turn.outbox.clear();
            world.timers.after(world.delays.muchLater(), () -> world.webhooks.post(letters, () -> {}));
            return Outcome.disconnect(Duration.ZERO);
        }
        return overTheNetwork(reply, turn, () -> use.reply = reply);
    }

    private Outcome overTheNetwork(SandboxResponse reply, Turn turn, Runnable store) {
        if (turn.suffers(Fault.LOST_REPLY)) {
            store.run();
            return Outcome.disconnect(Duration.ZERO);
        }
        return promptOrSlow(turn.suffers(Fault.HUGE_REPLY) ? reply.padded() : reply, turn, store);
    }

    private Outcome promptOrSlow(SandboxResponse reply, Turn turn, Runnable store) {
        if (turn.suffers(Fault.SLOW_REPLY)) {
            return new Outcome(Optional.of(reply), world.delays.slowReply(), store);
        }
        store.run();
        return Outcome.answer(reply);
    }
}
