package dev.semel.core;

import java.util.Collection;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** A digest of what an event means. Retries change an event's bytes, so those are never compared. */
public record Fingerprint(int version, String digest) {
    /** In hex digits: the digest proper, and each short digest of the previous version that follows it. */
    private static final int OWN_LENGTH = 32;

    private static final int FORMER_LENGTH = 8;

    /** Raise the version whenever the parts change. */
    public static Fingerprint of(int version, String... meaning) {
        return new Fingerprint(version, Ids.digest(meaning));
    }

    public static Fingerprint parse(String text) {
        int colon = text.indexOf(':');
        if (colon < 1 || colon == text.length() - 1 || text.length() % 2 == colon % 2 || !isHex(text, colon + 1)) {
            throw new IllegalArgumentException("A fingerprint is a version, a colon and a digest in hex");
        }
        return new Fingerprint(Integer.parseInt(text, 0, colon, 10), text.substring(colon + 1));
    }

    private static boolean isHex(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            if (!HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Adds every fingerprint that the previous version gave to this meaning, so that a conflict with an event stored
     * under that version is still found.
     */
    public Fingerprint formerly(Collection<Fingerprint> previous) {
        return new Fingerprint(
                version,
                previous.stream()
                        .map(former -> former.digest.substring(0, FORMER_LENGTH))
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining("", digest, "")));
    }

    /** Fingerprints of versions that cannot be compared never conflict, so the event's ID alone decides. */
    public boolean conflictsWith(Fingerprint other) {
        return version == other.version ? !own().equals(other.own()) : rulesOut(other) || other.rulesOut(this);
    }

    private String own() {
        return digest.substring(0, Math.min(digest.length(), OWN_LENGTH));
    }

    private boolean rulesOut(Fingerprint older) {
        if (older.version != version - 1 || digest.length() <= OWN_LENGTH) {
            return false;
        }
        for (int at = OWN_LENGTH; at < digest.length(); at += FORMER_LENGTH) {
            if (digest.regionMatches(at, older.digest, 0, FORMER_LENGTH)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return version + ":" + digest;
    }
}
