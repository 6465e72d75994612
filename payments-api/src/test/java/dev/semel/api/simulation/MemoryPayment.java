package dev.semel.api.simulation;

import dev.semel.core.Derivation;
import dev.semel.core.Fact;
import dev.semel.core.operation.OwnFacts;
import dev.semel.core.operation.ProviderRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A payment's evidence, from which the real derivation makes the payment. It never changes, so a dump can share it. */
final class MemoryPayment {
    final String id;
    final String account;
    final @Nullable String providerId;
    final Map<String, List<Fact>> reported;
    final Map<OwnFacts.Key, List<Fact>> own;
    private @Nullable ProviderRecord provider;
    private @Nullable Derivation derived;

    MemoryPayment(
            String id,
            String account,
            @Nullable String providerId,
            Map<String, List<Fact>> reported,
            Map<OwnFacts.Key, List<Fact>> own) {
        this.id = id;
        this.account = account;
        this.providerId = providerId;
        this.reported = reported;
        this.own = own;
    }

    MemoryPayment withReported(String name, Map<String, List<Fact>> events) {
        Map<String, List<Fact>> all = new HashMap<>(reported);
        all.putAll(events);
        String named = providerId == null && !name.isEmpty() ? name : providerId;
        return all.equals(reported) && Objects.equals(named, providerId)
                ? this
                : new MemoryPayment(id, account, named, all, own);
    }

    MemoryPayment withOwn(OwnFacts.Key key, List<Fact> facts) {
        Map<OwnFacts.Key, List<Fact>> all = new HashMap<>(own);
        all.put(key, facts);
        MemoryPayment next = new MemoryPayment(id, account, providerId, reported, all);
        next.provider = provider;
        return next;
    }

    ProviderRecord provider() {
        if (provider == null) {
            List<Fact> facts = new ArrayList<>();
            reported.values().forEach(facts::addAll);
            provider = new ProviderRecord(providerId, facts);
        }
        return provider;
    }

    Derivation derived() {
        if (derived == null) {
            List<Fact> facts = new ArrayList<>();
            reported.values().forEach(facts::addAll);
            own.values().forEach(facts::addAll);
            derived = Derivation.of(providerId, facts);
        }
        return derived;
    }
}
