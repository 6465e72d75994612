package dev.semel.providers.signature;

import dev.semel.providers.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a request says of its own signing, before any secret is tried. */
public sealed interface Claim {
    static Claim missingHeader(String name) {
        return new Unverifiable(Refusal.MISSING_SIGNATURE, "the header " + name + " is missing");
    }

    /** Whether the one key made all of its signatures, whenever that was. */
    default boolean isSignedBy(Key key) {
        return this instanceof Signed signed && signed.texts().stream().allMatch(text -> text.isSignedBy(key));
    }
    /** Every text must verify. {@code at} is the signed time, where the scheme has one. */
    record Signed(List<Text> texts, @Nullable Instant at) implements Claim {}

    /** {@code detail} is in Semel's own words and never quotes the request, which anyone may have sent. */
    record Unverifiable(Refusal reason, String detail) implements Claim {}

    /** It has a signature's form, and what checks it must be fetched. Nothing is fetched until {@code fetch} is called. */
    record Pending(Supplier<CompletableFuture<Claim>> fetch) implements Claim {}

    /** One signed text, in parts. Any one of its signatures is enough. */
    record Text(List<byte[]> parts, List<byte[]> signatures) {
        boolean isSignedBy(Key key) {
            return key.signedAny(signatures, parts);
        }
    }
}
