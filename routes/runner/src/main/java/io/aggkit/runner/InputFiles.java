package io.aggkit.runner;

import java.nio.file.Files;
import java.nio.file.Path;

/** The check on a file named on the command line. */
final class InputFiles {
    private InputFiles() {}

    static void requireReadable(Path file) {
        if (!Files.exists(file)) {
            throw new UsageException(file + ": no such file");
        }
        if (Files.isDirectory(file)) {
            throw new UsageException(file + ": is a folder, not a file");
        }
        if (!Files.isReadable(file)) {
            throw new UsageException(file + ": no permission to read it");
        }
    }
}
