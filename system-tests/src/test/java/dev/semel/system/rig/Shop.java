package dev.semel.system.rig;

import dev.semel.sandbox.Sandbox;
import dev.semel.testing.Merchant;

/** A deployment whose providers are the sandbox, and a merchant's client for it. */
public final class Shop extends Merchant implements AutoCloseable {
    private final Deployment semel;

    public Shop(Deployment semel, Sandbox sandbox) {
        super(semel, sandbox);
        this.semel = semel;
    }

    /** Not yet started, so that its settings can still change. */
    public static Shop of(Deployment semel, Sandbox.Builder builder) {
        return new Shop(semel, startSandbox(builder, semel.settings(), semel.webhookPort()));
    }

    public Deployment semel() {
        return semel;
    }

    @Override
    public void close() {
        semel.close();
        sandbox().close();
    }
}
