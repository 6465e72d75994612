package dev.semel.api.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.common.OutageException;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Capabilities;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationCommand.AskProvider;
import dev.semel.core.operation.Reply;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.ProviderApi;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/** Makes the calls that the machine asks for, outside any transaction. */
public final class ProviderCaller {
    private static final int TRIES_WITHOUT_EFFECT = 3;
    private static final Duration LONGEST_INLINE_WAIT = Duration.ofSeconds(2);

    private final Function<String, Optional<ProviderApi>> apis;
    private final InstantSource clock;
    private final DoubleSupplier random;
    private final Consumer<Duration> sleep;
    private final Consumer<String> timedOut;

    /** {@code apis} and {@code timedOut} take an account. */
    public ProviderCaller(
            Function<String, Optional<ProviderApi>> apis,
            InstantSource clock,
            DoubleSupplier random,
            Consumer<Duration> sleep,
            Consumer<String> timedOut) {
        this.apis = apis;
        this.clock = clock;
        this.random = random;
        this.sleep = sleep;
        this.timedOut = timedOut;
    }

    public Optional<ProviderApi> of(String account) {
        return apis.apply(account);
    }

    /** An account's capture setting can change between a payment's start and its authorisation, so both moments count. */
    Capabilities capabilities(String account, Instant began) {
        return of(account)
                .map(api -> new Capabilities(
                        api.keyLifetime(),
                        api.canLookUp(),
                        api.capturesSeparately(began) || api.capturesSeparately(clock.instant()),
                        api.cancelsByReference()))
                .orElse(Capabilities.NONE);
    }

    /** An operation that is settled as it begins, such as a withdrawal, has no call. Its options are checked all the same. */
    Call prepare(String account, Operation operation) {
        Instruction instruction = operation.instruction();
        if (operation.state().isSettled()) {
            of(account).ifPresent(api -> api.checkOptions(instruction));
            return Call.NONE;
        }
        return of(account)
                .orElseThrow(
                        () -> new UnsupportedException(
                                instruction.kind().makesPayment() ? "source" : "id",
                                "leads to a source that Semel cannot call: it needs provider stripe or adyen, and an api key in its settings"))
                .prepare(instruction);
    }

    public List<Attempt> ask(OperationService.Ask ask) {
        AskProvider command = ask.command();
        List<Attempt> attempts = new ArrayList<>();
        boolean lookUp = command.lookUp();
        if (command.sendBy() != null) {
            Reply reply = send(ask, attempts);
            while (command.isFirstSend() && attempts.size() < TRIES_WITHOUT_EFFECT && mayPassSoon(reply)) {
                long backoff = 100L << attempts.size();
                sleep.accept(reply.retryAfter().plusMillis((long) (backoff * (1 + random.getAsDouble()) / 2)));
                reply = send(ask, attempts);
            }
            lookUp = command.looksUpAfter(reply);
        }
        if (lookUp) {
            of(ask.lease().account()).ifPresent(api -> attempts.add(lookUp(api, command, attempts)));
        }
        return attempts;
    }

    private static boolean mayPassSoon(Reply reply) {
        return reply instanceof Reply.NotRun notRun
                && !notRun.needsOperator()
                && notRun.retryAfter().compareTo(LONGEST_INLINE_WAIT) <= 0;
    }

    private Reply send(OperationService.Ask ask, List<Attempt> attempts) {
        Instant at = clock.instant();
        Operation operation = ask.command().operation();
        // Checked again here, because a process can be frozen for any time after its commit.
        Reply reply = !at.isBefore(requireNonNull(ask.command().sendBy()))
                ? new Reply.NotRun("Semel was held up for too long before sending it", Duration.ZERO, false)
                : of(ask.lease().account())
                        .map(api ->
                                api.send(operation.instruction(), ask.lease().call(), operation.createdAt()))
                        .orElseGet(() -> new Reply.NotRun("the source no longer has an API key", Duration.ZERO, true));
        if (reply instanceof Reply.Unknown unknown && unknown.timedOut()) {
            timedOut.accept(ask.lease().account());
        }
        attempts.add(Attempt.sent(at, ask.command().isFirstSend() ? "send" : "resend", reply));
        return reply;
    }

    private Attempt lookUp(ProviderApi api, AskProvider command, List<Attempt> earlier) {
        Instant at = clock.instant();
        String providerId = command.providerId() != null
                ? command.providerId()
                : earlier.stream()
                        .flatMap(attempt -> attempt.findings().stream())
                        .map(finding -> finding.reading().subject().id())
                        .findFirst()
                        .orElse(null);
        try {
            List<Finding> found = api.lookUp(
                    command.operation().instruction(),
                    providerId,
                    command.operation().createdAt());
            return Attempt.lookedUp(at, found.isEmpty() ? "found nothing, which proves nothing" : "found", found);
        } catch (OutageException | UnreadableException e) {
            return Attempt.lookedUp(at, "failed: " + e.getMessage(), List.of());
        }
    }
}
