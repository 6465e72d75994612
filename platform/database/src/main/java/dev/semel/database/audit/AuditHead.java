package dev.semel.database.audit;

import java.util.Locale;

/** The chain's last link at some moment. Kept outside the database, it shows a log that was cut or written anew. */
public record AuditHead(long position, String hash) {
    public static AuditHead parse(String text) {
        String head = text.strip().toLowerCase(Locale.ROOT);
        if (!head.matches("0:|[1-9]\\d{0,17}:[0-9a-f]{64}")) {
            throw new IllegalArgumentException(
                    "must be a number, a colon and 64 hexadecimal digits, as semel audit head prints it");
        }
        int colon = head.indexOf(':');
        return new AuditHead(Long.parseLong(head.substring(0, colon)), head.substring(colon + 1));
    }

    @Override
    public String toString() {
        return position + ":" + hash;
    }
}
