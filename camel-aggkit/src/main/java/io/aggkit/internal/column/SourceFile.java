package io.aggkit.internal.column;

import java.io.File;

/**
 * The file that rows were read from.
 *
 * @param name for messages; it has the folders that tell it from the other files of its body
 * @param rowsBefore how many rows of the input a message about it does not count
 * @param isOneOfMany whether its decimal marks may differ from those of the rows before it
 */
public record SourceFile(String name, long rowsBefore, boolean isOneOfMany) {
    public static String withoutFolder(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1);
    }
}
