package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the values of one column are. */
public final class ColumnSurvey {
    private static final int EXAMPLES = 3;
    private static final String TEXT = "text";
    private static final String UNCLEAR = "unclear";

    private final String name;
    private final Map<String, Long> counts = new LinkedHashMap<>();
    private final Set<String> examples = new LinkedHashSet<>();
    private final Set<String> words = new LinkedHashSet<>();
    private @Nullable String doubt;

    ColumnSurvey(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    void add(Batch rows, Column values, InputCheck check) {
        Conventions conventions = rows.conventions().of(name);
        NumberColumn numbers = values.readNumbers(conventions);
        for (int row = 0; row < values.size(); row++) {
            Object value = conventions.clean(values.get(row));
            if (value != null) {
                String kind = numbers.scale(row) >= 0 ? "number" : kindOf(value, conventions, rows, row);
                counts.merge(kind, 1L, Long::sum);
                keepFew(examples, value);
                if (kind.equals(TEXT)) {
                    keepFew(words, value);
                }
            }
        }
        try {
            rows.readNumbers(values, name);
            check.addMarks(rows);
        } catch (AggkitException e) {
            rows.findings().marks.clear();
            doubt = doubt != null ? doubt : e.getMessage();
        }
    }

    private static void keepFew(Set<String> few, Object value) {
        if (few.size() < EXAMPLES) {
            few.add(Values.text(value));
        }
    }

    private String kindOf(Object value, Conventions conventions, Batch rows, int row) {
        Shape shape = Shape.of(value);
        if (!shape.isSingleValue()) {
            return shape.isList() ? "list" : "object";
        }
        try {
            return switch (Rank.of(value, conventions).kind()) {
                case NUMBER -> "number";
                case DATE -> Values.text(value).contains(":") ? "timestamp" : "date";
                case TIME -> "time";
                case PERCENTAGE -> "percentage";
                case TEXT -> TEXT;
                case OTHER -> value instanceof Boolean ? "boolean" : TEXT;
            };
        } catch (UnusableValue e) {
            doubt = doubt != null ? doubt : rows.badValue(row, name, value, e).getMessage();
            return UNCLEAR;
        }
    }

    public long values() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The commonest kind, and how many values have another. */
    public String kind() {
        List<String> kinds = kinds();
        return kinds.isEmpty()
                ? "empty"
                : kinds.get(0)
                        + kinds.stream()
                                .skip(1)
                                .map(kind -> ", " + counts.get(kind) + " " + kind)
                                .collect(Collectors.joining());
    }

    private List<String> kinds() {
        return counts.keySet().stream()
                .sorted(Comparator.comparingLong(kind -> -counts.getOrDefault(kind, 0L)))
                .toList();
    }

    public Collection<String> examples() {
        return examples;
    }

    /** What a step that computes with it would refuse, each with the option that settles it. */
    Stream<String> doubts() {
        boolean hasStrayWords = !words.isEmpty() && !kinds().get(0).equals(TEXT);
        return Stream.of(
                        doubt,
                        hasStrayWords
                                ? "The column " + name + " has text such as "
                                        + words.stream().map(Values::quote).collect(Collectors.joining(", "))
                                        + ". If that stands for no value, name it in missing"
                                : null)
                .filter(Objects::nonNull);
    }
}
