package dev.semel.web;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Activity;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection that is idle, sends slowly, does not read its answers, or holds too much of an unfinished body.
 * The deadlines are for whole requests: an idle timer alone is defeated by a byte now and then.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed write or close through the pipeline.
final class ConnectionGuard extends ChannelDuplexHandler {
    private static final Duration HEADERS_TIMEOUT = Duration.ofSeconds(29);
    private static final Duration BODY_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration READER_TIMEOUT = Duration.ofSeconds(20);

    /** Takes the place of the timeout above while all connections together have too much backlog. */
    private static final Duration CROWDED_READER_TIMEOUT = Duration.ofSeconds(1);

    /**
     * A socket takes more only once a third of its buffer is free. Left to itself the buffer grows to megabytes, and a
     * slow reader would look like none.
     */
    private static final int SEND_BUFFER_BYTES = 64 << 10;

    /** While draining, a connection that was used this recently stays open, as another request may be on its way. */
    private static final Duration DRAIN_IDLE_TIMEOUT = Duration.ofSeconds(1);

    private static final long MAX_UNFINISHED_BYTES = 48L << 20;

    /** Ordinary events are smaller, so they get through even when large uploads have used up the limit above. */
    private static final long ALWAYS_ALLOWED_BYTES = 16 << 10;

    /** What it costs to keep a piece of a body, besides its bytes. */
    private static final int BYTES_PER_PIECE = 256;

    private static final int SMALL_PIECE_BYTES = 4 << 10;

    private final Connections connections;
    private final Channel channel;
    private final UnsentOutput unsent;
    private @Nullable ScheduledFuture<?> watch;
    private long waitingSince;
    private boolean receiving;
    private int unanswered;
    private long bodyBytes;
    private volatile boolean waitsForClient = true;
    private volatile boolean stalled;

    ConnectionGuard(Connections connections, Channel channel) {
        this.connections = connections;
        this.channel = channel;
        this.unsent = new UnsentOutput(connections, channel);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        channel.config().setOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES);
        waitingSince = System.nanoTime();
        watch = context.executor().scheduleWithFixedDelay(this::closeIfOverdue, 250, 250, TimeUnit.MILLISECONDS);
        connections.add(this);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        requireNonNull(watch).cancel(false);
        connections.remove(this);
        unsent.forget();
        releaseBody();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request) {
            updateState(true, 1);
            if (!request.uri().startsWith("/health/") && !request.uri().startsWith("/metrics")) {
                Activity.OF_PROCESS.note();
            }
        }
        if (message instanceof LastHttpContent) {
            updateState(false, 0);
            releaseBody();
        } else if (message instanceof HttpContent piece) {
            if (hold(piece.content().readableBytes() + BYTES_PER_PIECE)) {
                context.fireChannelRead(copyIfSmall(piece));
            } else {
                piece.release();
                context.close();
            }
            return;
        }
        context.fireChannelRead(message);
    }

    /** Copies a small piece, which would otherwise keep its whole read buffer in memory. */
    private static HttpContent copyIfSmall(HttpContent piece) {
        if (piece.content().readableBytes() >= SMALL_PIECE_BYTES) {
            return piece;
        }
        HttpContent copy = new DefaultHttpContent(Unpooled.copiedBuffer(piece.content()));
        piece.release();
        return copy;
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        boolean interim =
                message instanceof HttpResponse response && response.status().code() < 200;
        if (!interim
                && message instanceof HttpResponse response
                && (connections.isDraining() || Listener.isStopAnnounced())) {
            response.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        }
        if (!interim && message instanceof LastHttpContent) {
            updateState(receiving, -1);
        }
        context.write(message, promise);
    }

    private void updateState(boolean nowReceiving, int moreUnanswered) {
        // An early answer does not give the client more time for its body.
        if (!receiving || !nowReceiving) {
            waitingSince = System.nanoTime();
        }
        receiving = nowReceiving;
        unanswered += moreUnanswered;
        waitsForClient = receiving || unanswered <= 0;
    }

    boolean waitsForClient() {
        return waitsForClient || stalled;
    }

    void evict() {
        channel.eventLoop().execute(channel::close);
    }

    /** Closes at once. An orderly close, of TCP or of TLS, would wait behind the bytes that the client does not read. */
    static void reset(Channel channel) {
        if (channel.isActive()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
            channel.pipeline().firstContext().close();
        }
    }

    private boolean hold(int bytes) {
        bodyBytes += bytes;
        return connections.addUnfinished(bytes) <= MAX_UNFINISHED_BYTES || bodyBytes <= ALWAYS_ALLOWED_BYTES;
    }

    private void releaseBody() {
        connections.addUnfinished(-bodyBytes);
        bodyBytes = 0;
    }

    private void closeIfOverdue() {
        Duration unread = unsent.stalledFor();
        stalled = unread.compareTo(CROWDED_READER_TIMEOUT) > 0;
        if (unread.compareTo(READER_TIMEOUT) > 0 || (stalled && connections.hasTooMuchBacklog())) {
            reset(channel);
            return;
        }
        if (!receiving && !unsent.isEmpty()) {
            // A client that is still reading its answer is not idle.
            waitingSince = System.nanoTime();
        }
        Duration allowed = receiving ? BODY_TIMEOUT : connections.isDraining() ? DRAIN_IDLE_TIMEOUT : HEADERS_TIMEOUT;
        if (waitsForClient && System.nanoTime() - waitingSince > allowed.toNanos()) {
            channel.close();
        }
    }
}
