package dev.semel.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import java.io.UncheckedIOException;
import java.util.function.Function;

/** What the service sent. It is parsed only on demand, so {@code --json} can print fields that this version does not know. */
public final class Answer<T> {
    private final byte[] body;
    private final Function<byte[], T> parser;

    Answer(byte[] body, Function<byte[], T> parser) {
        this.body = body;
        this.parser = parser;
    }

    /** For part of an answer, or one that the command makes itself. */
    public static <T> Answer<T> of(Object json, Class<T> type) {
        return new Answer<>(Json.bytes(json), body -> Json.read(body, type));
    }

    public ObjectNode json() {
        return Json.read(body, ObjectNode.class);
    }

    public T value() {
        try {
            return parser.apply(body);
        } catch (UncheckedIOException e) {
            throw new OperatorException(
                    "This command cannot read the service's answer. Use the version of semel that the service runs.",
                    e);
        }
    }
}
