package dev.semel.common;

/** A running part of the pipeline. */
public interface Role extends AutoCloseable {
    Health health();

    /** Finishes the work in hand, then stops. */
    @Override
    void close();
}
