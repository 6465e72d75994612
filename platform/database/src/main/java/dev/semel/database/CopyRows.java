package dev.semel.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Rows in the binary format of PostgreSQL's COPY. Each value's Java type must be that of its column. */
final class CopyRows {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final long MILLIS_AT_2000 =
            Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
    private static final int NONE = -1;

    private ByteBuffer bytes = ByteBuffer.allocate(64 << 10).put(HEADER);

    void beginRow(int columns) {
        room(0).putShort((short) columns);
    }

    /** A time is written to the millisecond. */
    void add(@Nullable Object value) {
        if (value == null) {
            room(0).putInt(NONE);
        } else if (value instanceof String text) {
            byte[] encoded = text.getBytes(UTF_8);
            room(encoded.length).putInt(encoded.length).put(encoded);
        } else if (value instanceof Long number) {
            room(0).putInt(Long.BYTES).putLong(number);
        } else if (value instanceof Instant time) {
            room(0).putInt(Long.BYTES).putLong(Math.multiplyExact(time.toEpochMilli() - MILLIS_AT_2000, 1_000L));
        } else if (value instanceof Integer number) {
            room(0).putInt(Integer.BYTES).putInt(number);
        } else {
            room(0).putInt(1).put((byte) ((Boolean) value ? 1 : 0));
        }
    }

    InputStream end() {
        beginRow(NONE);
        return new ByteArrayInputStream(bytes.array(), 0, bytes.position());
    }

    /** For a length, a number, and that much text. */
    private ByteBuffer room(int text) {
        int needed = Integer.BYTES + Long.BYTES + text;
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity() + needed).put(bytes.flip());
        }
        return bytes;
    }
}
