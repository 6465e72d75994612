package dev.semel.sandbox;

/** Ends a call with an error reply. */
final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient SandboxResponse reply;

    Rejection(SandboxResponse reply) {
        super(reply.body(), null, false, false);
        this.reply = reply;
    }
}
