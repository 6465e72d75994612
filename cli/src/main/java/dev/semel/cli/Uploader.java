package dev.semel.cli;

import dev.semel.common.BadInputException;
import dev.semel.database.jobs.Upload;
import dev.semel.server.Tokens;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Sends a file to the operator API, for a job to read. */
final class Uploader {
    private Uploader() {}

    static Upload send(OperatorClient client, Path file) {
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
                client.post("/uploads/" + id, part, "piece", piece++);
                bytes += part.length;
            }
        } catch (IOException e) {
            throw unreadable(file, e);
        }
        return new Upload(id, String.valueOf(file.getFileName()), bytes);
    }

    static BadInputException unreadable(Path file, IOException failure) {
        return new BadInputException(file
                + (failure instanceof NoSuchFileException
                        ? ": no such file"
                        : ": cannot be read: " + failure.getMessage()));
    }
}
