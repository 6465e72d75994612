package dev.semel.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.util.FileSize;
import dev.semel.common.BadInputException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sets up logging. Libraries log only warnings, because at lower levels some print their settings or their data. */
public final class Logging {
    private static final String LINE =
            "%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %replace(%msg %kvp){' $', ''}%n";

    private Logging() {}

    /** Logs everything to the file. Semel's own lines also go to standard error, without stack traces. */
    public static void toFile(Path file) {
        LoggerContext context = reset();
        RollingFileAppender<ILoggingEvent> rolling = new RollingFileAppender<>();
        rolling.setFile(file.toString());
        FixedWindowRollingPolicy older = new FixedWindowRollingPolicy();
        older.setContext(context);
        older.setParent(rolling);
        older.setFileNamePattern(file.toString().replaceAll("[%()]", "\\\\$0") + ".%i");
        older.setMaxIndex(2);
        older.start();
        SizeBasedTriggeringPolicy<ILoggingEvent> full = new SizeBasedTriggeringPolicy<>();
        full.setContext(context);
        full.setMaxFileSize(FileSize.valueOf("20MB"));
        full.start();
        rolling.setRollingPolicy(older);
        rolling.setTriggeringPolicy(full);
        attach(context.getLogger(Logger.ROOT_LOGGER_NAME), rolling, LINE);
        attach(context.getLogger("dev.semel"), standardError(), LINE + "%nopex");
    }

    /** Everything to standard error, for whatever collects a service's output. */
    public static void toStandardError() {
        LoggerContext context = reset();
        // These two warn of every failed connection, many times a second. Each role already logs what it waits for.
        context.getLogger("org.apache.kafka.clients.producer.internals.Sender").setLevel(Level.ERROR);
        context.getLogger("org.apache.kafka.clients.NetworkClient").setLevel(Level.ERROR);
        attach(context.getLogger(Logger.ROOT_LOGGER_NAME), standardError(), LINE);
    }

    /** For a command that reports what it finds by itself. */
    public static void off() {
        reset();
    }

    public static boolean isJson() {
        String format =
                System.getenv().getOrDefault("SEMEL_LOG_FORMAT", "").strip().toLowerCase(Locale.ROOT);
        if (!Set.of("", "text", "json").contains(format)) {
            throw new BadInputException("SEMEL_LOG_FORMAT must be text or json");
        }
        return format.equals("json");
    }

    private static LoggerContext reset() {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
        context.getLogger("dev.semel").setLevel(Level.toLevel(System.getenv("SEMEL_LOG_LEVEL"), Level.INFO));
        if ("info".equalsIgnoreCase(System.getenv("SEMEL_KAFKA_LOG_LEVEL"))) {
            // Kafka hides passwords, and prints records only below this level.
            context.getLogger("org.apache.kafka").setLevel(Level.INFO);
            context.getLogger("kafka").setLevel(Level.INFO);
        }
        // These quote a URL that they cannot parse, with its password.
        context.getLogger("org.postgresql.Driver").setLevel(Level.OFF);
        context.getLogger("org.postgresql.util.PGPropertyUtil").setLevel(Level.OFF);
        // semel up already prints the embedded servers' addresses.
        context.getLogger("dev.semel.embedded").setLevel(Level.WARN);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        return context;
    }

    private static ConsoleAppender<ILoggingEvent> standardError() {
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setTarget("System.err");
        return console;
    }

    private static void attach(Logger logger, OutputStreamAppender<ILoggingEvent> appender, String pattern) {
        PatternLayout text = new PatternLayout();
        text.setPattern(pattern);
        Layout<ILoggingEvent> layout = isJson() ? new JsonLogLayout() : text;
        layout.setContext(logger.getLoggerContext());
        layout.start();
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(logger.getLoggerContext());
        encoder.setLayout(layout);
        encoder.setCharset(UTF_8);
        encoder.start();
        appender.setContext(logger.getLoggerContext());
        appender.setEncoder(encoder);
        appender.start();
        logger.addAppender(appender);
    }
}
