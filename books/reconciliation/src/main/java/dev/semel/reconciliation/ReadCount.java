package dev.semel.reconciliation;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** How far the latest pass over a file has come. A pass within it, in search of a spelling, does not count. */
final class ReadCount {
    private long bytes;

    InputStream of(InputStream content) {
        return new FilterInputStream(content) {
            private long own;

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                own += Math.max(0, count);
                bytes = own;
                return count;
            }
        };
    }

    long bytes() {
        return bytes;
    }
}
