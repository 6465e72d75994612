package dev.semel.common;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Drops the connection as soon as a response's body passes a size. The JDK has this only from Java 25. */
public final class LimitedBody<T> implements BodySubscriber<T> {
    private static final class TooLarge extends IOException {}

    private final BodySubscriber<T> reader;
    private long room;
    private Flow.@Nullable Subscription subscription;

    private LimitedBody(BodySubscriber<T> reader, long room) {
        this.reader = reader;
        this.room = room;
    }

    public static <T> BodyHandler<T> of(BodyHandler<T> handler, long mostBytes) {
        return head -> new LimitedBody<>(handler.apply(head), mostBytes);
    }

    /** Whether a call failed because of the limit. */
    public static boolean caused(@Nullable Throwable failure) {
        return failure != null && (failure instanceof TooLarge || caused(failure.getCause()));
    }

    @Override
    public CompletionStage<T> getBody() {
        return reader.getBody();
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        reader.onSubscribe(given);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (room < 0) {
            return;
        }
        room -= buffers.stream().mapToLong(ByteBuffer::remaining).sum();
        if (room >= 0) {
            reader.onNext(buffers);
        } else {
            // The error goes first, or the call would fail as merely cancelled.
            reader.onError(new TooLarge());
            requireNonNull(subscription).cancel();
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (room >= 0) {
            reader.onError(failure);
        }
    }

    @Override
    public void onComplete() {
        if (room >= 0) {
            reader.onComplete();
        }
    }
}
