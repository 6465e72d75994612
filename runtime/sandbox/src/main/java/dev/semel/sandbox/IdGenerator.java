package dev.semel.sandbox;

import java.util.random.RandomGenerator;

/** Identifiers in the providers' formats, drawn from a seed. */
record IdGenerator(RandomGenerator random) {
    private static final String UPPER = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final String MIXED = UPPER + "abcdefghijklmnopqrstuvwxyz";

    String stripe(String prefix) {
        return prefix + "_" + draw(MIXED, 24);
    }

    String adyen() {
        return draw(UPPER, 16);
    }

    String merchant(String prefix) {
        return prefix + "-" + draw(UPPER, 12);
    }

    private String draw(String alphabet, int length) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        }
        return new String(text);
    }
}
