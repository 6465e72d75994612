package dev.semel.providers;

/** The provider cannot take an instruction as it stands. The message ends a sentence that begins with the field. */
public final class UnsupportedException extends RuntimeException {

    private final String field;

    public UnsupportedException(String field, String restOfSentence) {
        super(restOfSentence, null, false, false);
        this.field = field;
    }

    public String field() {
        return field;
    }
}
