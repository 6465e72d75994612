package dev.semel.providers;

import java.util.Locale;

/** Why a request was not taken as authentic. Operators see this; the sender only sees 401 or, if it is temporary, 503. */
public enum Refusal {
    MISSING_SIGNATURE,
    MALFORMED_SIGNATURE,
    /** It lacks this provider's signature, and has another's. */
    OTHER_PROVIDER,
    NO_SECRET_MATCHES,
    EXPIRED_SECRET,
    /** The signature is right, and its time is not. */
    TIMESTAMP_OUT_OF_TOLERANCE,
    BAD_CREDENTIALS,
    /** The signature lies in the body, and the body cannot be read far enough to check it. */
    MALFORMED_BODY,
    /** The signed text could be split into fields in more than one way. */
    AMBIGUOUS_SIGNED_TEXT,
    /** The certificate that the request names is not the provider's for this source's mode, or has expired. */
    UNTRUSTED_CERTIFICATE,
    CERTIFICATE_UNAVAILABLE,
    /** More unsigned requests came than the source allows. */
    TOO_MANY_UNSIGNED;

    /** Whether the request may well be the provider's, and should be sent again. */
    public boolean isTemporary() {
        return this == CERTIFICATE_UNAVAILABLE || this == TOO_MANY_UNSIGNED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
