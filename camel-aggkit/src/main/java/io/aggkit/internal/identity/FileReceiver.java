package io.aggkit.internal.identity;

import java.util.List;

/** Something that counts the rows of files, and so has to hear when a file is done. */
public interface FileReceiver {
    /**
     * Returns when the next file at this path is sure to be new.
     *
     * @param succeeded false if it was moved away instead
     */
    void endFile(FileVersion file, boolean succeeded);

    /** The files that it has rows of, and that have not ended. */
    List<FileVersion> openFiles();
}
