package dev.semel.cli;

import static java.util.Objects.requireNonNullElse;

import dev.semel.cli.output.Table;
import dev.semel.database.jobs.Job;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "jobs",
        description = "List or cancel background jobs: replays, backfills, verifications, reconciliations and imports.",
        subcommands = {JobsCommand.Listing.class, JobsCommand.Show.class, JobsCommand.Cancel.class})
final class JobsCommand {
    @Command(name = "list", description = "List jobs, newest first.")
    static final class Listing extends ListCommand {
        @Override
        public void run() {
            Table table = new Table("JOB", "KIND", "STATE", ">DONE", ">OF", "BY", "STARTED", "");
            list(
                    client().get("/jobs"),
                    Job.class,
                    table,
                    job -> table.row(
                            job.id(),
                            job.kind(),
                            job.state(),
                            job.done(),
                            job.total(),
                            job.operator(),
                            job.createdAt(),
                            requireNonNullElse(job.error(), "")),
                    "No jobs.");
        }
    }

    @Command(name = "show", description = "Show a job with its request and its result.")
    static final class Show extends ClientCommand implements Runnable {
        @Parameters(paramLabel = "JOB", description = "The job's ID.")
        private String id = "";

        @Override
        public void run() {
            report(client().get("/jobs/%s", id).read(Map.class), JobsCommand::print);
        }
    }

    @Command(name = "cancel", description = "Stop a job. What it has already done stays done.")
    static final class Cancel extends ClientCommand implements Runnable {
        @Parameters(paramLabel = "JOB", description = "The job's ID.")
        private String id = "";

        @Override
        public void run() {
            report(client().post("/jobs/%s/cancel", id).read(Map.class), JobsCommand::print);
        }
    }

    /** Prints every field, so that a job of any kind can be shown. */
    private static void print(Map<?, ?> job) {
        Table fields = Table.ofFields();
        job.forEach((name, value) -> fields.field(name.toString().replace('_', ' '), value));
        fields.print();
    }
}
