package dev.semel.providers.adapter;

import dev.semel.config.Section;
import dev.semel.providers.Origin;
import dev.semel.providers.signature.Scheme;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a provider before any source is set up.
 *
 * @param adapter reads a source's settings
 * @param scheme takes the receiver's URL; null for a provider that has no scheme without its settings
 * @param secret where an operator finds the signing secret, as a noun phrase
 * @param otherKeys how the provider's other credentials begin, which people mistake for the signing secret
 */
public record Provider(
        String name,
        BiFunction<Section, Origin, Adapter> adapter,
        @Nullable Function<String, Scheme> scheme,
        String secret,
        List<String> otherKeys,
        Dashboard dashboard) {
    public Provider(
            String name,
            BiFunction<Section, Origin, Adapter> adapter,
            @Nullable Function<String, Scheme> scheme,
            String secret,
            List<String> otherKeys) {
        this(name, adapter, scheme, secret, otherKeys, Dashboard.PLAIN);
    }
}
