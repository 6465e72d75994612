package dev.semel.dedup;

import dev.semel.common.OperatorException;
import dev.semel.core.Fingerprint;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** The store's entry for an event: when it was first received, and what it meant. */
record SeenEvent(long receivedAtMillis, Fingerprint fingerprint) {
    private static final byte FORMAT = 1;

    byte[] toBytes() {
        byte[] digest = HexFormat.of().parseHex(fingerprint.digest());
        return ByteBuffer.allocate(1 + Long.BYTES + Integer.BYTES + digest.length)
                .put(FORMAT)
                .putLong(receivedAtMillis)
                .putInt(fingerprint.version())
                .put(digest)
                .array();
    }

    static SeenEvent of(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        if (bytes.get() != FORMAT) {
            throw new OperatorException("The deduplication store is in a newer format. Upgrade Semel to read it.");
        }
        long receivedAt = bytes.getLong();
        int version = bytes.getInt();
        return new SeenEvent(
                receivedAt,
                new Fingerprint(version, HexFormat.of().formatHex(stored, bytes.position(), stored.length)));
    }
}
