package dev.semel.sandbox;

/** Ends a call with an error reply. */
final class Rejection extends RuntimeException {

    final SandboxResponse reply;

    Rejection(SandboxResponse reply) {
        super(reply.body(), null, false, false);
        this.reply = reply;
    }
}
