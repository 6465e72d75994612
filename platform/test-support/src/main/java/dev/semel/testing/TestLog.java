package dev.semel.testing;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What Semel's own classes have logged in this JVM, at the level at which it runs by default. */
public final class TestLog {
    private static final Queue<String> LINES = new ConcurrentLinkedQueue<>();

    private TestLog() {}

    public static String text() {
        return String.join("\n", LINES);
    }

    /** Named in {@code logback-test.xml}. */
    public static final class Recorder extends AppenderBase<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            LINES.add(String.join(
                    " ",
                    event.getFormattedMessage(),
                    String.valueOf(event.getKeyValuePairs()),
                    ThrowableProxyUtil.asString(event.getThrowableProxy())));
        }
    }
}
