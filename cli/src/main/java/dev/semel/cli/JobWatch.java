package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import java.time.Duration;
import java.time.Instant;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Follows a job to its end, with a progress bar on standard error. Ctrl-C cancels the job. */
final class JobWatch {
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);

    private JobWatch() {}

    /** Takes the job as the operator API gave it, and answers with its result. */
    static JsonNode result(OperatorClient client, JsonNode submitted) {
        String path = "/jobs/" + submitted.path("id").asText();
        Thread cancel = new Thread(() -> {
            client.post(path + "/cancel", new byte[0]);
            Terminal.note("\nCancelled. What was already done stays done.");
        });
        Runtime.getRuntime().addShutdownHook(cancel);
        JsonNode job;
        try {
            job = follow(client, path, submitted);
        } finally {
            forget(cancel);
        }
        String error = job.path("error").asText();
        return switch (job.path("state").asText()) {
            case "done" -> job.path("result");
            case "refused" -> throw new BadInputException(error);
            case "canceled" -> throw new OperatorException("The job was cancelled");
            default -> throw new OperatorException(error);
        };
    }

    private static JsonNode follow(OperatorClient client, String path, JsonNode submitted) {
        JsonNode job = submitted;
        Instant started = Instant.now();
        ProgressBar bar = null;
        try {
            while (job.path("state").asText().equals("running")) {
                Threads.sleep(Duration.ofMillis(150));
                job = ask(client, path);
                if (bar == null && Instant.now().isAfter(started.plusSeconds(1))) {
                    bar = bar(job.path("kind").asText());
                }
                if (bar != null) {
                    long total = job.path("total").asLong();
                    bar.maxHint(total > 0 ? total : -1)
                            .stepTo(job.path("done").asLong())
                            .setExtraMessage(Terminal.safe(job.path("error").asText("")));
                }
            }
            return job;
        } finally {
            if (bar != null) {
                bar.close();
            }
        }
    }

    private static ProgressBar bar(String name) {
        return new ProgressBarBuilder()
                .setTaskName(name)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(500)
                .build();
    }

    /** The job survives a restart of the service, so its watcher waits one out. */
    private static JsonNode ask(OperatorClient client, String path) {
        Instant deadline = Instant.now().plus(LONGEST_OUTAGE);
        while (true) {
            try {
                return client.get(path);
            } catch (OutageException e) {
                if (Instant.now().isAfter(deadline)) {
                    throw new OperatorException(
                            e.getMessage() + ". The job goes on when it is back; see: semel jobs list", e);
                }
                Threads.sleep(Duration.ofSeconds(1));
            }
        }
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyRunning) {
            Threads.join(hook, Duration.ofSeconds(5));
        }
    }
}
