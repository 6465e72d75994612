package dev.semel.providers.signature;

import java.util.List;

/** What a secret stands for in a scheme. */
public interface Key {
    /** Whether this key made any of the signatures over the text, which comes in parts. */
    boolean signedAny(List<byte[]> signatures, List<byte[]> text);

    /** Only for a key that {@link #canSign}. */
    byte[] sign(List<byte[]> text);

    default boolean canSign() {
        return true;
    }
}
