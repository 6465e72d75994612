package dev.semel.web;

/** Makes a listener answer 503 to everything, while its role waits for Kafka or the database. */
public record Starting() {}
