package io.aggkit.internal.column;

import io.aggkit.internal.value.Names;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * The file that rows were read from.
 *
 * @param name for messages; it has the folders that tell it from the other files of its body
 * @param rowsBefore how many rows of the input a message about it does not count
 * @param spellings for one of many files, the first spelling of each column name that they have had, by its loose form
 */
public record SourceFile(
        String name, long rowsBefore, @Nullable ConcurrentMap<String, String> spellings) {
    /** Whether its decimal marks may differ from those of the rows before it. */
    public boolean isOneOfMany() {
        return spellings != null;
    }

    /** The rows, with their columns named as in the files before. */
    public RowColumn respelled(RowColumn rows) {
        List<String> names = new ArrayList<>(rows.schema().names());
        for (int place = 0; spellings != null && place < names.size(); place++) {
            String first = spellings.putIfAbsent(Names.loose(names.get(place)), names.get(place));
            if (first != null && !names.contains(first)) {
                names.set(place, first);
            }
        }
        return names.equals(rows.schema().names()) ? rows : rows.named(new Schema(names));
    }

    public static String withoutFolder(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1);
    }
}
