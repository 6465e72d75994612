package dev.semel.database.jobs;

/** A kind of job: its stored name, and the records of its request and its result. */
public record JobKind<Q, R>(String name, Class<Q> request, Class<R> result) {}
