package dev.semel.common;

import static java.util.Objects.requireNonNullElse;

/** Something that Semel depends on is away or refuses to work. The answer is to wait, never to skip the work. */
public final class OutageException extends RuntimeException {

    private final String dependency;

    public OutageException(String dependency, Throwable cause) {
        super(
                dependency + " is not answering: "
                        + requireNonNullElse(
                                cause.getMessage(), cause.getClass().getSimpleName()),
                cause);
        this.dependency = dependency;
    }

    public String dependency() {
        return dependency;
    }

    public OutageException(String dependency, String why) {
        super(dependency + " is not answering: " + why);
        this.dependency = dependency;
    }
}
