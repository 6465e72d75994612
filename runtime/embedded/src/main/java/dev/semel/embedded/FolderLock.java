package dev.semel.embedded;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sole use of a server's folder. The operating system lets go of it when the JVM dies. */
final class FolderLock {
    private static final Logger LOG = LoggerFactory.getLogger(FolderLock.class);

    // Closing any channel to a file drops the whole process's lock on it. So a second channel is never
    // opened, and the first is kept here, where the garbage collector cannot close it.
    private static final Map<Path, FolderLock> HELD = new ConcurrentHashMap<>();

    private final Path folder;
    private final FileChannel channel;

    private FolderLock(Path folder, FileChannel channel) {
        this.folder = folder;
        this.channel = channel;
    }

    /** Locks the folder, first creating it if it is missing. */
    static FolderLock acquire(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                // Others may pass but not list: under root, PostgreSQL runs as another user.
                Disk.permit(folder, "rwx--x--x");
            }
            return lock(folder.toRealPath());
        } catch (IOException e) {
            throw new EmbeddedException("Cannot use " + folder + " as a data folder", e);
        }
    }

    private static synchronized FolderLock lock(Path folder) throws IOException {
        if (HELD.containsKey(folder)) {
            throw inUse(folder);
        }
        FileChannel channel =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() == null) {
                throw inUse(folder);
            }
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
        FolderLock lock = new FolderLock(folder, channel);
        HELD.put(folder, lock);
        return lock;
    }

    private static EmbeddedException inUse(Path folder) {
        return new EmbeddedException("Another Semel is using " + folder + "; stop it or choose another data folder");
    }

    /** Absolute and free of symbolic links. */
    Path folder() {
        return folder;
    }

    void release() {
        try {
            channel.close();
        } catch (IOException e) {
            LOG.warn("Could not unlock {}", folder, e);
        } finally {
            HELD.remove(folder);
        }
    }
}
