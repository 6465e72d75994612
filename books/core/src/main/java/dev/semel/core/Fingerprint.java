package dev.semel.core;

import java.util.HexFormat;

/** A digest of what an event means. Retries change an event's bytes, so those are never compared. */
public record Fingerprint(int version, String digest) {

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

    /** Fingerprints of different versions cannot be compared, and the event's ID then has the last word. */
    public boolean conflictsWith(Fingerprint other) {
        return version == other.version && !digest.equals(other.digest);
    }

    @Override
    public String toString() {
        return version + ":" + digest;
    }
}
