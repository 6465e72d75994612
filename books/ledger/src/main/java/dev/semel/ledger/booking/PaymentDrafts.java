package dev.semel.ledger.booking;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Ids;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The payments that a batch touches, the names that lead to them, and the rules by which two turn out to be one. */
record PaymentDrafts(
        Map<String, PaymentDraft> byId, Map<ProviderKey, PaymentDraft> byName, Map<String, Instant> starts) {

    static Stream<ProviderKey> namesIn(Evidence evidence) {
        return evidence.reading(Reading.AboutPayment.class).stream()
                .map(Reading.AboutPayment::subject)
                .flatMap(subject -> Stream.concat(Stream.ofNullable(subject.operation()), namesOf(subject)))
                .map(name -> new ProviderKey(evidence.key().account(), name));
    }

    private static Stream<String> namesOf(Subject subject) {
        return Stream.concat(Stream.of(subject.id()), subject.aliases().stream());
    }

    PaymentDraft withId(String id) {
        return requireNonNull(byId.get(id)).survivor();
    }

    Collection<PaymentDraft> all() {
        return byId.values();
    }

    /**
     * The payment that evidence is about. Where it shows two to be one, the one less surely named is merged into the
     * other, so the result does not depend on which was heard of first.
     */
    PaymentDraft resolve(Evidence evidence, Subject subject) {
        String account = evidence.key().account();
        List<PaymentDraft> known = namesOf(subject)
                .flatMap(name -> named(account, name).stream())
                .distinct()
                .toList();
        PaymentDraft payment = madeByApi(account, subject)
                .or(() -> existing(account, subject, known))
                .orElseGet(() -> create(account, subject.id(), subject.link()));
        for (PaymentDraft other : known) {
            if (!other.equals(payment) && isSamePayment(other, payment)) {
                other.mergeInto(payment, evidence);
            }
        }
        namesOf(subject).forEach(name -> {
            // A payment's own ID leads to it, even if another payment had it as an alias.
            if (named(account, name).isEmpty() || name.equals(payment.providerId())) {
                addName(account, name, payment);
            }
        });
        return payment;
    }

    /** An API call makes one payment. A second one that carries the call's ID is a copy, and stands by itself. */
    private Optional<PaymentDraft> madeByApi(String account, Subject subject) {
        String operation = subject.operation();
        if (operation == null
                || (subject.link() != Link.OWN
                        && named(account, subject.id())
                                .filter(known -> known.link() == Link.OWN)
                                .isPresent())) {
            return Optional.empty();
        }
        PaymentDraft payment = named(account, operation).orElseGet(() -> create(account, operation, Link.OWN));
        if (subject.link() == Link.OWN) {
            return Optional.of(payment);
        }
        if (payment.providerId() != null) {
            return Optional.empty();
        }
        payment.name(subject.id(), Link.OWN);
        return Optional.of(payment);
    }

    private Optional<PaymentDraft> existing(String account, Subject subject, List<PaymentDraft> known) {
        Optional<PaymentDraft> own = named(account, subject.id());
        if (subject.link() == Link.MENTIONED) {
            return own.filter(draft -> draft.link() != Link.MENTIONED)
                    .or(() -> known.stream().max(Comparator.comparing(PaymentDraft::link)));
        }
        Optional<PaymentDraft> claimant = known.stream()
                .filter(draft ->
                        subject.link() == Link.STANDALONE && draft.link().compareTo(Link.STANDALONE) > 0)
                .findFirst();
        Optional<PaymentDraft> itself = own.filter(
                draft -> draft.link() != Link.MENTIONED && subject.id().equals(draft.providerId()));
        itself.ifPresent(draft -> draft.name(subject.id(), subject.link()));
        return claimant.or(() -> itself);
    }

    private static boolean isSamePayment(PaymentDraft other, PaymentDraft payment) {
        return switch (other.link()) {
            case MENTIONED -> true;
            case STANDALONE -> payment.link().compareTo(Link.STANDALONE) > 0;
            case NAMED -> payment.link() == Link.OWN && Objects.equals(other.providerId(), payment.providerId());
            case OWN -> false;
        };
    }

    private Optional<PaymentDraft> named(String account, String name) {
        return Optional.ofNullable(byName.get(new ProviderKey(account, name))).map(PaymentDraft::survivor);
    }

    private PaymentDraft create(String account, String name, Link link) {
        // Facts that wait for a link are held under an ID of another kind, which goes when the link comes.
        String id = link == Link.MENTIONED ? Ids.derive("wait", account, name) : Ids.payment(account, name);
        PaymentDraft payment = new PaymentDraft(id, account, starts.get(account), link == Link.OWN ? null : name, link);
        if (byId.putIfAbsent(id, payment) != null) {
            throw new IllegalStateException("An ID names a payment that was merged into another");
        }
        addName(account, name, payment);
        return payment;
    }

    private void addName(String account, String name, PaymentDraft payment) {
        PaymentDraft before = byName.put(new ProviderKey(account, name), payment);
        if (before != null) {
            before.survivor().aliases().remove(name);
        }
        payment.aliases().add(name);
    }
}
