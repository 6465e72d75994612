package dev.semel.sandbox;

import java.util.function.Consumer;

/** A named course of events, played by a provider's script. */
record Story<T>(String name, Consumer<T> plot) {}
