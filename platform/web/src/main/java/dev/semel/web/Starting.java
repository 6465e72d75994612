package dev.semel.web;

/** Handed to a listener that stands in while its role waits for Kafka or the database. */
public record Starting() {}
