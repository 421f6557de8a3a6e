package io.aggkit.internal.input;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.value.Currencies;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns in use that some message has had. A message may lack a column, so only a near miss proves a typing
 * error. Any thread may use it.
 */
public final class SeenColumns {
    private final List<Input> inputs;
    private final Set<String> inUse = new HashSet<>();
    private final Currencies currencies = new Currencies();
    private final Set<String> quoted = new HashSet<>();
    private final Set<String> unseen = new ConcurrentSkipListSet<>();

    /** @param expressions the texts that name the columns */
    public SeenColumns(Projection projection, Collection<String> expressions) {
        this.inputs = projection.inputs();
        for (Input.Field field : projection.fields()) {
            unseen.add(field.name());
            for (int parts = 1; parts <= field.path().size(); parts++) {
                inUse.add(Names.loose(String.join(".", field.path().subList(0, parts))));
            }
            for (String part : field.path()) {
                String inQuotes = '"' + part.replace("\"", "\"\"") + '"';
                if (expressions.stream().anyMatch(text -> text.contains(inQuotes))) {
                    quoted.add(field.name());
                }
            }
        }
    }

    /** The columns that no row has had yet, in the order of their names. */
    public List<String> unseen() {
        return List.copyOf(unseen);
    }

    public boolean hasSeenAll() {
        return unseen.isEmpty();
    }

    /** What {@link #add} takes back: the columns, and their currencies. */
    public List<String> seen() {
        Stream<String> columns = inputs.stream().<String>mapMulti((input, seen) -> {
            if (input instanceof Input.Field field && !unseen.contains(field.name())) {
                seen.accept(field.name());
            }
        });
        return Stream.concat(columns, currencies.entries().stream()).toList();
    }

    public void add(Collection<String> columns) {
        for (String column : columns) {
            if (Currencies.isEntry(column)) {
                currencies.restore(column);
            } else {
                unseen.remove(column);
            }
        }
    }

    /**
     * What is new among the columns and currencies that another process has found.
     *
     * @throws AggkitException if a column has another currency than before
     */
    public Set<String> firstSeenOf(List<String> shown) {
        Currencies all = new Currencies();
        Stream.concat(currencies.entries().stream(), shown.stream())
                .filter(Currencies::isEntry)
                .forEach(all::add);
        return Stream.concat(
                        shown.stream().filter(unseen::contains),
                        all.entries().stream()
                                .filter(entry -> !currencies.entries().contains(entry)))
                .collect(Collectors.toSet());
    }

    public Check newCheck() {
        return new Check();
    }

    /** Looks at the rows of one message. */
    public final class Check {
        private Set<String> found = Set.of();
        private Set<String> names = Set.of();
        private @Nullable BatchFindings latest;

        /** @throws AggkitException if a row is not of a kind that has named columns */
        public void add(Batch input) {
            BatchFindings findings = input.findings();
            findings.requireNamedRows();
            checkCurrencies();
            latest = findings;
            if (unseen.isEmpty() || input.size() == 0) {
                return;
            }
            found = new HashSet<>(found);
            for (int slot = 0; slot < inputs.size(); slot++) {
                if (inputs.get(slot) instanceof Input.Field field
                        && findings.isFound(slot)
                        && unseen.contains(field.name())) {
                    found.add(field.name());
                }
            }
            if (findings.lacksColumn) {
                names = new LinkedHashSet<>(names);
                names.addAll(findings.names);
            }
        }

        /** A batch shows its currencies only once its numbers have been read. */
        private void checkCurrencies() {
            List<String> shown = latest == null ? List.of() : latest.currencies();
            if (!shown.isEmpty()) {
                List<String> known = currencies.entries();
                Currencies all = new Currencies();
                Stream.of(known, found, shown)
                        .flatMap(Collection::stream)
                        .filter(Currencies::isEntry)
                        .forEach(all::add);
                found = new HashSet<>(found);
                all.entries().stream().filter(entry -> !known.contains(entry)).forEach(found::add);
            }
        }

        /**
         * @throws AggkitException if the rows so far lack a column that was never seen, and have one spelt almost the same;
         *     or if a column has another currency than before
         */
        public void requireFit() {
            checkCurrencies();
            if (names.isEmpty()) {
                return;
            }
            for (String column : unseen) {
                if (found.contains(column) || quoted.contains(column)) {
                    continue;
                }
                for (String name : names) {
                    String part = partLike(column, name);
                    if (!inUse.contains(Names.loose(name)) && Names.isNearMiss(part, name)) {
                        throw new AggkitException("No row has had a column " + Values.quote(column) + ". Did you mean "
                                + Values.quote(name + column.substring(part.length()))
                                + "? If it is another column, write its name in double quotes");
                    }
                }
            }
        }

        /** As many parts of a nested column's name as the other name has. */
        private static String partLike(String column, String name) {
            int end = -1;
            for (long dots = name.chars().filter(letter -> letter == '.').count(); dots >= 0; dots--) {
                end = column.indexOf('.', end + 1);
                if (end < 0) {
                    return column;
                }
            }
            return column.substring(0, end);
        }

        /** The columns that no earlier message has had. */
        public Set<String> firstSeen() {
            return found;
        }
    }
}
