package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which files of a folder hold data. */
public final class Folders {
    /** Hidden files, the locks of Camel and of Office, and what Windows leaves behind. */
    private static final Pattern NO_DATA =
            Pattern.compile("(?is)\\..*|.*\\.camelLock|~\\$.*|Thumbs\\.db|desktop\\.ini");

    private Folders() {}

    public static boolean isLeftOut(Path name) {
        return NO_DATA.matcher(name.toString()).matches();
    }

    /** The files directly in a folder; any other path stands for itself. */
    public static List<Path> filesOf(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> all =
                    entries.filter(entry -> !isLeftOut(entry.getFileName())).toList();
            List<Path> files =
                    all.stream().filter(entry -> !Files.isDirectory(entry)).toList();
            if (files.isEmpty() && !all.isEmpty()) {
                throw new AggkitException("The folder " + path
                        + " holds only folders, which are not read. Name those folders, or the files in them");
            }
            return files;
        } catch (IOException e) {
            throw Utf8.unreadable(e);
        }
    }

    /** Such a file has no rows, whatever its name says of its format. */
    public static boolean isEmptyFile(Path path) {
        return Files.isRegularFile(path) && path.toFile().length() == 0;
    }
}
