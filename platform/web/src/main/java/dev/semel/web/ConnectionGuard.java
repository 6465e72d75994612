package dev.semel.web;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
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
 * Closes a connection that is idle, slow, or holds too much of an unfinished body. The deadlines are for whole
 * requests: an idle timer alone is defeated by a byte now and then.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports a failed write or close through the pipeline.
final class ConnectionGuard extends ChannelDuplexHandler {
    private static final Duration HEADERS_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration BODY_TIMEOUT = Duration.ofSeconds(15);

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
    private @Nullable ScheduledFuture<?> watch;
    private long waitingSince;
    private boolean receiving;
    private int unanswered;
    private long bodyBytes;
    private volatile boolean waitsForClient = true;

    ConnectionGuard(Connections connections, Channel channel) {
        this.connections = connections;
        this.channel = channel;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        waitingSince = System.nanoTime();
        watch = context.executor().scheduleWithFixedDelay(this::closeIfOverdue, 250, 250, TimeUnit.MILLISECONDS);
        connections.add(this);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        requireNonNull(watch).cancel(false);
        connections.remove(this);
        releaseBody();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest) {
            updateState(true, 1);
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
        return waitsForClient;
    }

    void evict() {
        channel.eventLoop().execute(channel::close);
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
        Duration allowed = receiving ? BODY_TIMEOUT : connections.isDraining() ? DRAIN_IDLE_TIMEOUT : HEADERS_TIMEOUT;
        if (waitsForClient && System.nanoTime() - waitingSince > allowed.toNanos()) {
            channel.close();
        }
    }
}
