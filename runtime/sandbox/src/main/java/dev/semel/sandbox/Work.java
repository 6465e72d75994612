package dev.semel.sandbox;

/** What a valid request asks for. It may run at once, later or never, and checks the payment's state when it does. */
interface Work {
    SandboxResponse run(Turn turn);

    default SandboxResponse replyOrRejection(Turn turn) {
        try {
            return run(turn);
        } catch (Rejection rejection) {
            return rejection.reply;
        }
    }
}
