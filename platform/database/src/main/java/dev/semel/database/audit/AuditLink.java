package dev.semel.database.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.RawJson;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;

/** An entry at its place in the chain, as a line of the export. {@code previousHash} is empty for the first. */
public record AuditLink(
        long position,
        String id,
        Instant at,
        String operator,
        String action,
        RawJson details,
        String previousHash,
        String hash) {
    /** Computed here, so that the check does not rest on a function which whoever changed an entry could replace. */
    boolean fitsItsHash() {
        String micros = Long.toString(at.getEpochSecond() * 1_000_000 + at.getNano() / 1_000);
        byte[] content = String.join("\0", previousHash, id, micros, operator, action, details.text())
                .getBytes(UTF_8);
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(content))
                    .equals(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java has SHA-256", e);
        }
    }
}
