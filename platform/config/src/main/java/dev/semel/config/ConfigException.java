package dev.semel.config;

import java.util.List;

/** The configuration cannot be used. The message lists every error. */
public final class ConfigException extends RuntimeException {

    ConfigException(String file, List<String> errors) {
        super(
                errors.size() == 1
                        ? file + ": " + errors.get(0)
                        : file + " has " + errors.size() + " errors:\n  " + String.join("\n  ", errors));
    }
}
