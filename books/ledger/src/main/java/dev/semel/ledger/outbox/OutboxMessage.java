package dev.semel.ledger.outbox;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.query.PaymentView;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change, ready to be published.
 *
 * @param paidOrder its order, if this change is the one that brought the payment its first money
 * @param value the record's JSON
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record OutboxMessage(
        String paymentId,
        String account,
        long version,
        Cause cause,
        Instant at,
        @Nullable String paidOrder,
        byte[] value) {
    private static final byte FORMAT = 1;

    static OutboxMessage of(PaymentChange change) {
        PaymentView before = change.before();
        PaymentView after = change.after();
        boolean paysOrder = after.captured() > 0
                && (before == null || before.captured() == 0 || !Objects.equals(before.orderId(), after.orderId()));
        return new OutboxMessage(
                after.id(),
                after.account(),
                after.version(),
                change.cause(),
                after.updatedAt(),
                paysOrder ? after.orderId() : null,
                PublishedChange.json(change));
    }

    OutboxMessage without(String customer) {
        ObjectNode change = Json.read(value, ObjectNode.class);
        ObjectNode payment = change.withObjectProperty("payment");
        if (!customer.equals(payment.path("customer_id").textValue())) {
            return this;
        }
        payment.putNull("customer_id");
        return new OutboxMessage(paymentId, account, version, cause, at, paidOrder, Json.bytes(change));
    }

    static byte[] pack(List<OutboxMessage> messages) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream(messages.size() << 10);
        try (DataOutputStream out = new DataOutputStream(packed)) {
            out.writeByte(FORMAT);
            for (OutboxMessage each : messages) {
                out.writeUTF(each.paymentId);
                out.writeUTF(each.account);
                out.writeLong(each.version);
                out.writeUTF(each.cause.name());
                out.writeLong(each.at.toEpochMilli());
                out.writeUTF(requireNonNullElse(each.paidOrder, ""));
                out.writeInt(each.value.length);
                out.write(each.value);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static List<OutboxMessage> unpack(byte[] packed) {
        List<OutboxMessage> messages = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(packed))) {
            if (in.readByte() != FORMAT) {
                throw new OperatorException("The outbox holds changes from a newer Semel. Upgrade this program.");
            }
            while (in.available() > 0) {
                messages.add(new OutboxMessage(
                        in.readUTF(),
                        in.readUTF(),
                        in.readLong(),
                        Cause.valueOf(in.readUTF()),
                        Instant.ofEpochMilli(in.readLong()),
                        emptyAsNull(in.readUTF()),
                        in.readNBytes(in.readInt())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return messages;
    }

    private static @Nullable String emptyAsNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
