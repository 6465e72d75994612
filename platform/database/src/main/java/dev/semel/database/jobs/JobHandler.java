package dev.semel.database.jobs;

/**
 * One kind of job. It may be started again at any moment, so it goes on from its checkpoint or is safe to repeat. An
 * {@link OutageException} has it tried again, a {@link BadInputException} refuses it, and anything else fails it.
 */
public interface JobHandler {
    /** Answers with the result, which is stored as JSON. */
    Object run(RunningJob job);
}
