package io.aggkit.internal.option;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

public enum Operation {
    DISTINCT,
    GROUP,
    PIVOT,
    UNPIVOT,
    LIST,
    RUNS,
    MAP,
    LOOKUP;

    public static Operation named(String name) {
        List<String> names = Stream.of(values()).map(Operation::toString).toList();
        if (!names.contains(name)) {
            throw new AggkitException("There is no operation " + Values.quote(name) + "."
                    + Names.suggestion(name, names) + " The operations are " + String.join(", ", names));
        }
        return values()[names.indexOf(name)];
    }

    /** Whether each row gives its result rows at once, so that there are no groups. */
    public boolean isPerRow() {
        return this == UNPIVOT || this == MAP || this == LOOKUP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
