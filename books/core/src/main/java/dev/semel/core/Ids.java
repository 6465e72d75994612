package dev.semel.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Identifiers are derived, never random, so that a restore or a rebuild gives the same ones. */
public final class Ids {
    private static final int BYTES = 16;

    private Ids() {}

    public static String payment(String account, String providerId) {
        return derive("pay", account, providerId);
    }

    public static String refund(String account, String providerId) {
        return derive("ref", account, providerId);
    }

    public static String derive(String prefix, String... parts) {
        return prefix + "_" + digest(parts);
    }

    /** 128 bits of SHA-256, in hex. Each part goes in with its length, so parts cannot run into each other. */
    public static String digest(String... parts) {
        byte[][] encoded = new byte[parts.length][];
        int size = 0;
        for (int i = 0; i < parts.length; i++) {
            encoded[i] = parts[i].getBytes(UTF_8);
            size += Integer.BYTES + encoded[i].length;
        }
        ByteBuffer joined = ByteBuffer.allocate(size);
        for (byte[] part : encoded) {
            joined.putInt(part.length).put(part);
        }
        return digest(joined.array());
    }

    public static String digest(byte[] content) {
        return HexFormat.of().formatHex(sha256().digest(content), 0, BYTES);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
