package io.aggkit.internal.input;

import java.util.List;
import java.util.regex.Pattern;

/** What a slot of an input batch holds. A reader converts nothing else. */
public sealed interface Input {
    /**
     * A column, or a path into nested rows. A column that is named like the whole path wins.
     *
     * @param unnested which list of {@code unnest} it is read from, counted from 1; 0 if it is read from the row
     */
    record Field(String name, List<String> path, int unnested) implements Input {
        private static final Pattern UNNAMED = Pattern.compile("(?i)value|c[1-9][0-9]*");

        /** The name is interned, as the keys of users' maps and of Jackson's mostly are, which makes comparing them quick. */
        public static Field of(List<String> path) {
            return of(path, 0);
        }

        public static Field of(List<String> path, int unnested) {
            return new Field(String.join(".", path).intern(), List.copyOf(path), unnested);
        }

        /** False for {@code value} and {@code c1}, which a single value and a list have too. */
        boolean isNamed() {
            return !UNNAMED.matcher(path.get(0)).matches();
        }
    }

    /** A column that no row need have, since its name has another meaning too. It is read of the whole row. */
    record OptionalField(Field field) implements Input {}

    /** A header of the row's message. */
    record Header(String name) implements Input {}

    /** A slot that the reader leaves empty, for what a step of the operation computes. */
    record Computed(String text, int step) implements Input {}

    enum Whole implements Input {
        /** The row itself. */
        ROW,
        /** The {@link Envelope} that the row came in. */
        ENVELOPE,
        /** The name of the file that the row was read from, without its folder. */
        FILE_NAME,
        /** When the row came. */
        NOW
    }
}
