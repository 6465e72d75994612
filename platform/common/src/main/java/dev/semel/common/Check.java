package dev.semel.common;

/** The result of trying one thing that a deployment needs. */
public record Check(Result result, String subject, String detail) {
    public enum Result {
        OK,
        /** Semel runs, but with less safety than it could have. */
        WARNING,
        /** Semel does not run, or could lose money records if it did. */
        PROBLEM
    }

    public static Check ok(String subject, String detail) {
        return new Check(Result.OK, subject, detail);
    }

    public static Check warning(String subject, String detail) {
        return new Check(Result.WARNING, subject, detail);
    }

    public static Check problem(String subject, String detail) {
        return new Check(Result.PROBLEM, subject, detail);
    }

    public boolean failed() {
        return result == Result.PROBLEM;
    }

    public String sentence() {
        return subject + ": " + detail;
    }
}
