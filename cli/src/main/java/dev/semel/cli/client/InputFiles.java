package dev.semel.cli.client;

import dev.semel.common.BadInputException;
import dev.semel.common.Tokens;
import dev.semel.database.jobs.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that commands are given. */
public final class InputFiles {
    private InputFiles() {}

    /** Reads one byte past the limit, so that the caller can tell that the file is too large. */
    public static byte[] read(Path file, int limit) {
        try (InputStream content = Files.newInputStream(file)) {
            return content.readNBytes(limit + 1);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** Sends a file to the service in pieces, for a job to read. */
    public static Upload upload(OperatorClient client, Path file) {
        String id = Tokens.random(16);
        long bytes = 0;
        try (InputStream content = Files.newInputStream(file)) {
            if (Files.size(file) > (long) Upload.MOST_PIECES * Upload.PIECE_BYTES) {
                throw new BadInputException(file + ": larger than 1 GiB, the limit for a file. Split it.");
            }
            int piece = 0;
            for (byte[] part = content.readNBytes(Upload.PIECE_BYTES);
                    part.length > 0;
                    part = content.readNBytes(Upload.PIECE_BYTES)) {
                client.post("/uploads/%s", id).with("piece", piece++).body(part).send();
                bytes += part.length;
            }
        } catch (IOException e) {
            throw unreadable(file, e);
        }
        return new Upload(id, String.valueOf(file.getFileName()), bytes);
    }

    private static BadInputException unreadable(Path file, IOException failure) {
        return new BadInputException(file
                + (failure instanceof NoSuchFileException
                        ? ": no such file"
                        : ": cannot be read: " + failure.getMessage()));
    }
}
