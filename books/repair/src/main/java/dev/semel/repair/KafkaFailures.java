package dev.semel.repair;

import dev.semel.common.Health;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import org.apache.kafka.common.KafkaException;

/** What a failure of Kafka's means for a job. */
public final class KafkaFailures {
    private KafkaFailures() {}

    public static RuntimeException of(KafkaException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof org.apache.kafka.common.errors.RetriableException
                    || cause instanceof org.apache.kafka.common.errors.InterruptException
                    || cause instanceof org.apache.kafka.common.errors.ApplicationRecoverableException
                    || cause instanceof org.apache.kafka.common.errors.TransactionAbortableException) {
                return new OutageException("Kafka", failure);
            }
        }
        return new OperatorException("Kafka refused: " + Health.after(failure).detail(), failure);
    }
}
