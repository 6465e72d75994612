package dev.semel.web;

import java.util.List;

/** A whole list, which has no further pages. */
public record Listing<T>(List<T> data) {}
