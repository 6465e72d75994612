package dev.semel.admin.approval;

/** A change was not made, because it now waits for a second person. */
public final class AwaitsApprovalException extends RuntimeException {
    private final String approvalId;

    AwaitsApprovalException(String approvalId) {
        super(
                "Nothing has changed yet. This waits for another operator: semel approvals approve " + approvalId,
                null,
                false,
                false);
        this.approvalId = approvalId;
    }

    public String approvalId() {
        return approvalId;
    }
}
