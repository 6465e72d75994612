package dev.semel.providers.signature;

import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.core.Ids;
import dev.semel.providers.SecretLabel;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of a source's {@code secrets}. */
public record SigningSecret(SecretLabel label, Secret text, Key key) {
    private record Given(
            Secret text,
            Key key,
            @Nullable String name,
            @Nullable Instant expiresAt) {
        SigningSecret at(int place) {
            return new SigningSecret(
                    new SecretLabel(Ids.digest("secret", text.reveal()).substring(0, 8), place, name, expiresAt),
                    text,
                    key);
        }
    }

    /** A secret that this process was not given is empty. */
    static List<Optional<SigningSecret>> read(Section source, Scheme scheme) {
        Function<String, Given> plain =
                value -> new Given(Values.secret(value), scheme.key(Values.secret(value)), null, null);
        List<Optional<Given>> all = source.list("secrets", plain, item -> {
            String name = item.optional("name", Values::name).orElse(null);
            Instant expiresAt = item.optional("expires", value -> Times.absolute(value, ZoneOffset.UTC))
                    .orElse(null);
            return item.required("value", plain).map(given -> new Given(given.text(), given.key(), name, expiresAt));
        });
        return IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i).map(given -> given.at(i + 1)))
                .toList();
    }
}
