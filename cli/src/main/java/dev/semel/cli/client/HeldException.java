package dev.semel.cli.client;

/** The service did not do what was asked, because it now waits for a second person. */
public final class HeldException extends RuntimeException {
    private final String approvalId;

    HeldException(String approvalId) {
        super(approvalId + " waits for approval", null, false, false);
        this.approvalId = approvalId;
    }

    public String approvalId() {
        return approvalId;
    }
}
