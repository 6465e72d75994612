package dev.semel.common;

/** Whether a part can do its work now, and if not, why. */
public record Health(State state, String detail) {
    public static final Health UP = new Health(State.UP, "");

    public enum State {
        UP,
        /** It will recover by itself, for example when a dependency is back. */
        WAITING,
        /** It stopped rather than risk the books, and needs an operator. */
        HALTED
    }

    public static Health waiting(String detail) {
        return new Health(State.WAITING, detail);
    }

    public static Health halted(String detail) {
        return new Health(State.HALTED, detail);
    }

    public boolean isUp() {
        return state == State.UP;
    }

    /** Halted if the failure needs an operator, and otherwise waiting. */
    public static Health after(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OperatorException) {
                return halted(String.valueOf(cause.getMessage()));
            }
            if (cause instanceof OutageException) {
                return waiting(String.valueOf(cause.getMessage()));
            }
            root = cause;
        }
        return waiting(root.toString());
    }
}
