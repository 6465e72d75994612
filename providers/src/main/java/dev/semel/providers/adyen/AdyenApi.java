package dev.semel.providers.adyen;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.config.Mode;
import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.core.Fact;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Ids;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.operation.Finding;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Reply;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Endpoint;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.Transport;
import dev.semel.providers.support.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Calls Adyen's Checkout API. It has no look-up, so a lost reply is settled by the same key or by a webhook. */
final class AdyenApi implements ProviderApi {

    /** What Drop-in needs, and the address of a hosted checkout. */
    private static final List<String> SESSION_FIELDS = List.of("id", "sessionData", "expiresAt", "url");

    /** Adyen's default. */
    private static final Duration SESSION_LIFETIME = Duration.ofHours(1);

    private final Transport endpoint;
    private final Secret key;
    private final String merchantAccount;
    private final CaptureRules capture;

    AdyenApi(Section api, String account, Mode mode, CaptureRules capture) {
        // A live URL has a prefix that is the company's own.
        this.endpoint = new Endpoint(api, mode == Mode.TEST ? CheckoutUrl.TEST : null, CheckoutUrl::parse);
        this.key = api.required("key", Values::token).orElse(new Secret(""));
        this.merchantAccount = api.optional("merchant-account", Values::text).orElse(account);
        this.capture = capture;
    }

    private AdyenApi(AdyenApi configured, Transport transport) {
        this.endpoint = transport;
        this.key = configured.key;
        this.merchantAccount = configured.merchantAccount;
        this.capture = configured.capture;
    }

    @Override
    public ProviderApi over(Transport transport) {
        return new AdyenApi(this, transport);
    }

    @Override
    public Call prepare(Instruction instruction) {
        return AdyenCalls.prepare(
                instruction, merchantAccountOf(instruction), CheckoutUrl.versionAfter(endpoint.basePath()));
    }

    @Override
    public void checkOptions(Instruction instruction) {
        AdyenCalls.checkOptions(instruction);
    }

    private String merchantAccountOf(Instruction instruction) {
        return requireNonNullElse(instruction.subAccount(), merchantAccount);
    }

    @Override
    public Reply send(Instruction instruction, Call call, Instant firstSentAt) {
        try {
            Endpoint.Response response =
                    endpoint.post(call, Map.of("X-API-Key", key.reveal(), "Idempotency-Key", instruction.operation()));
            if (response.status() != 200 && response.status() != 201) {
                return AdyenErrors.classify(response);
            }
            if (instruction.kind() == OperationKind.DETAILS) {
                return afterStep(instruction, response.body(), firstSentAt);
            }
            requireOurs(instruction, response.body());
            if (OperationKind.isCheckout(instruction.operation())) {
                return session(instruction, response.body(), firstSentAt);
            }
            return instruction.kind().makesPayment()
                    ? payment(instruction, instruction.operation(), response.body(), firstSentAt)
                    : modification(instruction, response.body(), firstSentAt);
        } catch (Endpoint.NoResponse e) {
            return e.reply();
        } catch (UnreadableException e) {
            return new Reply.Unknown("the reply cannot be used: " + e.getMessage(), Duration.ZERO, true, false);
        }
    }

    /** Adyen answers a known key with its first answer, without comparing the requests. */
    private static void requireOurs(Instruction instruction, Fields reply) {
        String reference = reply.has("merchantReference") ? reply.text("merchantReference") : reply.text("reference");

        if (!(reference.isEmpty() || reference.startsWith(instruction.operation()))) {
            throw new UnreadableException("its reference is not the one that was sent");
        }
    }

    private static Money amountOf(Instruction instruction, Fields reply) {
        return !reply.has("amount")
                ? instruction.money()
                : AdyenFacts.UNITS.toIso(
                        reply.at("amount").integer("value"), reply.at("amount").currency("currency"), "amount.value");
    }

    /** A session names no payment. Each attempt in it has a reference of its own, and the one that succeeds is the payment. */
    private Reply session(Instruction instruction, Fields reply, Instant at) {
        String id = reply.id("id");
        ObjectNode action =
                Json.object().put("type", "session").setAll(reply.copy().retain(SESSION_FIELDS));
        List<Fact> facts = List.of(
                new Fact.Progress(
                        Stage.EXPIRES,
                        reply.time("expiresAt").orElse(endpoint.now().plus(SESSION_LIFETIME))),
                new Fact.Reference(Fact.ReferenceKind.SUB_ACCOUNT, merchantAccountOf(instruction), 0, at));
        return new Reply.Answered(
                List.of(finding(Subject.ofOperation(instruction.operation()), id, "session", facts, at)),
                null,
                Json.text(action),
                false,
                amountOf(instruction, reply));
    }

    /** The details come from the shopper, who could bring those of a cheaper order. Only a reply that names this payment is booked. */
    private Reply afterStep(Instruction instruction, Fields reply, Instant at) {
        String payment = requireNonNull(instruction.payment());
        String reference = reply.text("merchantReference");
        if (!reference.isEmpty() && !reference.startsWith(payment)) {
            return new Reply.Rejected(Reply.Rejected.ANOTHER_PAYMENT, "details", false);
        }
        Reply.Answered result = payment(instruction, payment, reply, at);
        boolean isNamed = !reference.isEmpty() || reply.text("pspReference").equals(instruction.providerId());
        boolean isThePayment =
                !OperationKind.isCheckout(payment) || stageOf(reply.id("resultCode")) == Stage.AUTHORIZED;
        return new Reply.Answered(
                isNamed && isThePayment ? result.findings() : List.of(),
                result.failure(),
                result.nextAction(),
                false,
                null);
    }

    private static Stage stageOf(String resultCode) {
        return switch (resultCode) {
            case "Authorised", "PartiallyAuthorised" -> Stage.AUTHORIZED;
            case "Refused", "Error", "Cancelled" -> Stage.FAILED;
            default -> Stage.PROCESSING;
        };
    }

    /** {@code operation} is the one that made the payment. */
    private Reply.Answered payment(Instruction instruction, String operation, Fields reply, Instant at) {
        String result = reply.id("resultCode");
        Stage stage = stageOf(result);
        // Waiting is the first word on a payment, so it is dated before any event.
        List<Fact> facts =
                new ArrayList<>(List.of(new Fact.Progress(stage, stage == Stage.PROCESSING ? Instant.EPOCH : at)));
        Money amount = amountOf(instruction, reply);
        if (stage == Stage.AUTHORIZED || !amount.equals(instruction.money())) {
            facts.add(new Fact.Requested(amount, Fact.Priority.STATED, at));
        }
        facts.add(new Fact.Reference(Fact.ReferenceKind.SUB_ACCOUNT, merchantAccountOf(instruction), 0, at));
        if (stage == Stage.AUTHORIZED && capture.capturesAtOnce(authorisation(operation, reply, at))) {
            facts.add(new Fact.CapturedTotal(amount, Fact.Basis.PRESUMED, at));
        }
        Optional<String> psp =
                stage == Stage.AUTHORIZED ? Optional.of(reply.id("pspReference")) : reply.optionalId("pspReference");
        List<Finding> findings = psp
                .map(id -> finding(new Subject(id, Subject.Link.NAMED, List.of(), operation), id, result, facts, at))
                .stream()
                .toList();
        String failure = stage == Stage.FAILED
                ? result.toLowerCase(Locale.ROOT) + "_" + Endpoint.code(reply.text("refusalReasonCode"), "no_code")
                : null;
        return new Reply.Answered(
                findings,
                failure,
                reply.has("action") ? Json.text(reply.at("action").copy()) : null,
                false,
                amount);
    }

    private static CaptureRules.Authorisation authorisation(String operation, Fields reply, Instant at) {
        // For a card the type is "scheme", and the brand is the name that a webhook gives.
        Fields method = reply.at("paymentMethod");
        String name = Stream.of(
                        method.text("brand"),
                        method.text("type"),
                        reply.at("additionalData").text("paymentMethod"))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        return new CaptureRules.Authorisation(
                name, Set.of(), OperationKind.ofId(operation).equals(Optional.of(OperationKind.AUTHORIZATION)), at);
    }

    /** The reply only acknowledges receipt. A webhook gives the outcome. */
    private static Reply modification(Instruction instruction, Fields reply, Instant at) {
        String psp = reply.id("pspReference");
        Money amount = amountOf(instruction, reply);
        Fact pending = instruction.kind() == OperationKind.REFUND
                ? new Fact.Refund(psp, instruction.operation(), amount, Outcome.PENDING, at, at)
                : new Fact.Answer(instruction.operation(), Outcome.PENDING, at);
        // An operator who accepts another amount books the one that is named here.
        List<Fact> facts = instruction.kind() == OperationKind.CAPTURE && !amount.equals(instruction.money())
                ? List.of(pending, new Fact.Capture(psp, amount, Outcome.PENDING, at))
                : List.of(pending);
        Subject payment = instruction.providerId() == null
                ? Subject.ofOperation(requireNonNull(instruction.payment()))
                : new Subject(instruction.providerId(), Subject.Link.NAMED, List.of(psp));
        return new Reply.Answered(List.of(finding(payment, psp, "received", facts, at)), null, null, false, amount);
    }

    private static Finding finding(Subject subject, String psp, String result, List<Fact> facts, Instant at) {
        return new Finding(Ids.digest(psp, result), result, new Reading.AboutPayment(subject, facts, at, null));
    }

    @Override
    public Duration keyLifetime() {
        return Duration.ofDays(6);
    }

    @Override
    public int concurrency() {
        return endpoint.concurrency();
    }

    @Override
    public boolean cancelsByReference() {
        return true;
    }

    @Override
    public boolean capturesSeparately(Instant at) {
        return capture.ofAccount(at) == CaptureRules.Capture.MANUAL;
    }
}
