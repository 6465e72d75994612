package dev.semel.admin;

/** The audit log's head: its last entry's position, a colon, and that entry's hash. */
public record ExportedHead(String head) {}
