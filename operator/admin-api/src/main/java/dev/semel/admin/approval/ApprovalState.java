package dev.semel.admin.approval;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a request stands. */
public enum ApprovalState {
    /** Its effect is being worked out. */
    PREPARING,
    PENDING,
    /** A second person has agreed, and its effect is being checked again. */
    CHECKING,
    /** The change was made, or its job was started. */
    APPROVED,
    REJECTED,
    /** It could not be done, or its effect had changed. */
    REFUSED,
    EXPIRED;

    /** Whether Semel is at work on it, so that it will change without anyone's word. */
    public boolean isBusy() {
        return this == PREPARING || this == CHECKING;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
