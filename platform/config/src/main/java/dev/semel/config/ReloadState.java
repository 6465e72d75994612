package dev.semel.config;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a running process has taken up the latest edit of its configuration file.
 *
 * @param reloadedAt when it last took up an edit, if it has
 * @param rejected why it keeps older settings than the file's
 * @param needsRestart the keys whose edits it cannot take up while it runs
 */
public record ReloadState(
        @Nullable Instant reloadedAt, @Nullable String rejected, List<String> needsRestart) {
    public static final ReloadState UNCHANGED = new ReloadState(null, null, List.of());

    /** Combines two processes' states: the later reload, and the problems of both. */
    public ReloadState and(ReloadState other) {
        return new ReloadState(
                reloadedAt == null || (other.reloadedAt != null && other.reloadedAt.isAfter(reloadedAt))
                        ? other.reloadedAt
                        : reloadedAt,
                rejected != null ? rejected : other.rejected,
                Stream.concat(needsRestart.stream(), other.needsRestart.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
