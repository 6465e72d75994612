package dev.semel.admin;

/** How many bytes of an upload one request stored. */
public record UploadedPiece(int bytes) {}
