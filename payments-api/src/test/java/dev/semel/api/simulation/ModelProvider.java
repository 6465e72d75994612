package dev.semel.api.simulation;

import static dev.semel.api.simulation.SeededWorld.DAY;
import static dev.semel.api.simulation.SeededWorld.HOUR;
import static dev.semel.api.simulation.SeededWorld.SECOND;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A provider with its own books, written from the providers' documentation. It uses nothing of the adapters'. A payment
 * method's name says what its bank will do: {@code ok}, {@code declined}, {@code challenge}, {@code slow} or
 * {@code unsupported}. A {@code challenge_details} ends only when the shop hands its result over.
 */
abstract class ModelProvider {
    record Http(int status, String body, boolean replayed) {
        Http(int status, String body) {
            this(status, body, false);
        }
    }

    enum Phase {
        /** A checkout that nobody has tried to pay yet. */
        OPEN,
        /** The shopper has a step to take. */
        CHALLENGED,
        /** The bank has not answered yet. */
        WAITING,
        DECLINED,
        HELD,
        CAPTURED,
        CANCELLED
    }

    static final class Charge {
        String id = "";
        String operation = "";
        String reference = "";
        String currency = "";
        long amount;
        long captured;
        long refunded;
        long created;
        boolean manual;
        boolean authorised;
        boolean needsDetails;
        Boolean shopperPassed;
        Phase phase = Phase.WAITING;

        boolean holdsMoney() {
            return phase == Phase.HELD || phase == Phase.CAPTURED;
        }
    }

    /** Money that moved. A refund is negative. */
    record Move(long at, String currency, long amount) {}

    private record Remembered(Http reply, long until) {}

    final SeededWorld time;
    final List<Charge> charges = new ArrayList<>();
    final List<Move> moves = new ArrayList<>();
    /** How often each operation has had its effect: an authorisation, a capture, a cancellation or a refund. */
    final Map<String, Integer> effects = new HashMap<>();
    /** Operations that it has accepted, and of which no webhook has told yet. */
    final Set<String> unreported = new HashSet<>();
    /** Operations that it carried out for another amount or currency than they named. */
    final Set<String> altered = new HashSet<>();

    boolean askedToOverRefund;
    boolean confirmedAgain;
    private final Map<String, Remembered> keys = new HashMap<>();
    private final Consumer<String> webhooks;
    private final long keyRetention;
    private int ids;

    ModelProvider(SeededWorld time, long keyRetention, Consumer<String> webhooks) {
        this.time = time;
        this.keyRetention = keyRetention;
        this.webhooks = webhooks;
    }

    abstract Http execute(String path, String body, String key);

    abstract Http get(String pathAndQuery);

    /** The provider's own error with this status, for a request that it turns away before it looks at the key. */
    abstract Http error(int status);

    /** Whether the key keeps this reply. */
    abstract boolean remembers(Http reply);

    /** Sends the webhooks for the phase that the charge has just entered. */
    abstract void announce(Charge charge);

    /** The shopper submits a checkout's form. The provider turns that down if the checkout takes no attempt now. */
    abstract void shopperTries(String operation, String method);

    Http post(String path, String body, String key) {
        Remembered known = keys.get(key);
        if (known != null && time.now() < known.until()) {
            return new Http(known.reply().status(), known.reply().body(), true);
        }
        Http reply = execute(path, body, key);
        remember(key, reply);
        return reply;
    }

    boolean knows(String key) {
        return keys.containsKey(key);
    }

    void remember(String key, Http reply) {
        if (remembers(reply)) {
            // The documented retention is a minimum.
            long kept = time.strikes(FaultKind.KEY_EXPIRED) ? keyRetention : 2 * keyRetention;
            keys.put(key, new Remembered(reply, time.now() + kept));
        }
    }

    Charge charge(String id, String operation, String method, long amount, String currency, boolean manual) {
        Charge charge = new Charge();
        charge.id = id;
        charge.operation = operation;
        charge.amount = amount;
        charge.currency = currency;
        charge.manual = manual;
        charge.created = time.now();
        if (!method.contains("declined") && time.chance(0.2) && time.strikes(FaultKind.OTHER_AMOUNT)) {
            altered.add(operation);
            if (time.chance(0.5)) {
                charge.amount = amount - 100;
            } else {
                charge.currency = "USD";
            }
        }
        charges.add(charge);
        return charge;
    }

    void putToBank(Charge charge, String method) {
        if (method.contains("challenge")) {
            charge.needsDetails = method.contains("details") && this instanceof ModelAdyen;
            enter(charge, Phase.CHALLENGED);
        } else if (method.contains("slow")) {
            enter(charge, Phase.WAITING);
            time.after(time.between(SECOND, 3 * DAY), () -> bankAnswers(charge, Phase.WAITING, time.chance(0.7)));
        } else {
            bankAnswers(charge, charge.phase, !method.contains("declined"));
        }
    }

    void shopperAnswers(String operation, boolean passes) {
        List.copyOf(charges).stream()
                .filter(charge -> charge.operation.equals(operation))
                .forEach(charge -> {
                    if (charge.needsDetails) {
                        charge.shopperPassed = passes;
                    } else {
                        bankAnswers(charge, Phase.CHALLENGED, passes);
                    }
                });
    }

    void bankAnswers(Charge charge, Phase awaited, boolean approves) {
        if (charge.phase != awaited) {
            return;
        }
        if (approves) {
            charge.authorised = true;
            tookEffect(charge.operation);
        }
        if (approves && !charge.manual) {
            capture(charge, charge.amount);
        }
        enter(charge, !approves ? Phase.DECLINED : charge.manual ? Phase.HELD : Phase.CAPTURED);
    }

    void enter(Charge charge, Phase phase) {
        charge.phase = phase;
        time.note(() -> "provider: " + charge.id + " of " + charge.operation + " is " + phase);
        announce(charge);
    }

    void capture(Charge charge, long amount) {
        charge.captured = amount;
        moves.add(new Move(time.now(), charge.currency, amount));
    }

    /** The amount of a refund or a capture, as the provider will carry it out. */
    long amountOf(String operation, long asked) {
        if (asked > 1 && time.chance(0.1) && time.strikes(FaultKind.OTHER_AMOUNT)) {
            altered.add(operation);
            return asked - 1;
        }
        return asked;
    }

    boolean canRefund(Charge charge, long amount) {
        boolean fits = amount <= charge.captured - charge.refunded;
        askedToOverRefund |= !fits;
        return fits;
    }

    void tookEffect(String operation) {
        effects.merge(operation, 1, Integer::sum);
    }

    long aWhile() {
        return time.between(SECOND / 10, time.chance(0.9) ? 60 * SECOND : 12 * HOUR);
    }

    @Nullable
    Charge find(Predicate<Charge> test) {
        for (Charge charge : charges) {
            if (test.test(charge)) {
                return charge;
            }
        }
        return null;
    }

    String nextId(String prefix) {
        return prefix + (1_000_000 + ++ids);
    }

    void send(String webhook) {
        webhooks.accept(webhook);
    }

    /** JSON, written with single quotes. */
    static String json(String text) {
        return text.replace('\'', '"');
    }
}
