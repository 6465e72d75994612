package dev.semel.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operating system user that runs PostgreSQL, which refuses to run as root. */
record ServerAccount(@Nullable User standIn) {
    private static final List<String> UNPRIVILEGED_USERS = List.of("postgres", "nobody");

    // The data directory is opened while still root and handed down as a descriptor, so the server
    // reaches it even below a directory such as /root, and gains access to nothing else.
    private static final String OPEN_DATA = "exec 9<\"$PGDATA\" && PGDATA=/proc/self/fd/9 exec \"$@\"";

    private record User(String name, String uid, String gid) {}

    static ServerAccount choose(Path data) throws IOException {
        if (!Command.run("id", "-u").orFail("Cannot tell which user this is").equals("0")) {
            return new ServerAccount(null);
        }
        if (Command.searchPath(System.getenv()).stream().noneMatch(bin -> Files.isExecutable(bin.resolve("setpriv")))) {
            throw new EmbeddedException(
                    "PostgreSQL refuses to run as root and setpriv is missing; run Semel as an ordinary user or install util-linux");
        }
        List<String> candidates = new ArrayList<>(UNPRIVILEGED_USERS);
        if (Files.exists(data)) {
            // One run under sudo must not take the data away from the user who made it.
            candidates.add(0, Files.getOwner(data).getName());
        }
        for (String name : candidates) {
            Command.Result uid = Command.run("id", "-u", name);
            if (uid.succeeded() && !uid.output().equals("0")) {
                String gid = Command.run("id", "-g", name).orFail("Cannot find the group of " + name);
                return new ServerAccount(new User(name, uid.output(), gid));
            }
        }
        throw new EmbeddedException(
                "PostgreSQL refuses to run as root and there is no user postgres or nobody; run Semel as an ordinary user");
    }

    /** Hands a directory tree to this account, unless the account has it already. */
    void own(Path directory) throws IOException {
        if (standIn != null
                && !Files.getAttribute(directory, "unix:uid").toString().equals(standIn.uid())) {
            Command.run("chown", "-hR", standIn.uid() + ":" + standIn.gid(), directory.toString())
                    .orFail("Cannot hand " + directory + " to the user " + standIn.name());
        }
    }

    /** Whether this account can run the program, or enter the directory. */
    boolean canExecute(Path path) throws IOException {
        return Command.run(Command.of(asAccount(List.of("test", "-x", path.toString()))), "")
                .succeeded();
    }

    /** A PostgreSQL program, run as this account on the given data directory. */
    ProcessBuilder command(Path data, Path program, String... arguments) {
        List<String> invocation = new ArrayList<>(List.of(arguments));
        invocation.add(0, program.toString());
        List<String> line = new ArrayList<>();
        if (standIn != null) {
            line.addAll(List.of("/bin/sh", "-c", OPEN_DATA, "sh"));
        }
        line.addAll(asAccount(invocation));
        ProcessBuilder builder = Command.of(line);
        // Unlike -D, the variable never passes through the shell that pg_ctl starts.
        builder.environment().put("PGDATA", data.toString());
        return builder;
    }

    private List<String> asAccount(List<String> invocation) {
        if (standIn == null) {
            return invocation;
        }
        List<String> line = new ArrayList<>(List.of(
                "setpriv", "--reuid=" + standIn.uid(), "--regid=" + standIn.gid(), "--clear-groups", "--no-new-privs"));
        line.addAll(invocation);
        return line;
    }
}
