package io.aggkit.internal.operator;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exactly the groups that an option lists, in that order, and perhaps one for all other keys. */
public final class ListedGrouper implements Grouper {
    private static final String MISSING = "null";

    final int slot;
    private final Listing listing;
    /** Each key as its first row had it, which is a number or a date where the list has only its text. */
    private final @Nullable Object[] spellings;

    /** @param column the name of the key, for messages */
    public record Listing(
            Option option,
            String column,
            List<String> labels,
            KeyTable table,
            @Nullable String others) {
        public static Listing of(Option option, List<Item> keys, Definition definition, Conventions conventions) {
            if (keys.size() != 1) {
                throw new AggkitException(
                        "Option " + option + " lists the values of one column, but there are " + keys.size());
            }
            KeyTable table = new KeyTable(1, conventions);
            List<String> labels = definition.list(option);
            for (String label : labels) {
                int before = table.size();
                if (table.add(keyOf(label, conventions), 0) != before) {
                    throw new AggkitException("Option " + option + " lists " + Values.quote(label) + " twice");
                }
            }
            String others = definition.get(Option.OTHERS);
            if (others != null && table.find(keyOf(others, conventions), 0) >= 0) {
                throw new AggkitException(
                        "Option others is " + Values.quote(others) + ", which " + option + " lists too");
            }
            return new Listing(option, keys.get(0).name(), labels, table, others);
        }

        private static Keys keyOf(String label, Conventions conventions) {
            return Keys.ofTuple(Collections.singletonList(label.equals(MISSING) ? null : label), conventions);
        }
    }

    public ListedGrouper(int slot, Listing listing) {
        this.slot = slot;
        this.listing = listing;
        this.spellings = new Object[listing.labels.size()];
    }

    @Override
    public int[] assign(Batch prepared) {
        Keys keys = (Keys) prepared.column(slot);
        int[] groups = new int[keys.size()];
        for (int row = 0; row < groups.length; row++) {
            int group = listing.table.find(keys, row);
            group = group >= 0 ? group : listing.table.find(keys.asSpelled(), row);
            if (group < 0 && listing.others == null) {
                throw prepared.badValue(
                        row,
                        listing.column,
                        keys.part(0).get(row),
                        "is not listed in " + listing.option + ". List it, or collect the rest with others=<label>");
            }
            if (group >= 0 && spellings[group] == null) {
                spellings[group] = keys.part(0).get(row);
            }
            groups[row] = group < 0 ? spellings.length : group;
        }
        return groups;
    }

    @Override
    public int capacity() {
        return spellings.length + (listing.others == null ? 0 : 1);
    }

    @Override
    public Groups takeAll() {
        boolean numeric = Stream.of(spellings).anyMatch(Number.class::isInstance);
        Column keys = ObjectColumn.of(capacity(), group -> {
            if (group == spellings.length) {
                return listing.others;
            }
            String label = listing.labels.get(group);
            if (listing.option == Option.COLUMNS) {
                // A heading is known before any row, and does not change with a row's spelling.
                return label;
            }
            if (spellings[group] != null || label.equals(MISSING)) {
                return spellings[group];
            }
            return numeric && label.matches("0|-?[1-9][0-9]{0,17}") ? (Object) Long.valueOf(label) : label;
        });
        return new Groups(IntStream.range(0, capacity()).toArray(), List.of(keys));
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {
        Stream.of(spellings).forEach(out::writeValue);
        IntStream.range(0, capacity()).forEach(writeGroup);
    }

    @Override
    public void read(Decoder in, IntConsumer readGroup) {
        for (int group = 0; group < spellings.length; group++) {
            spellings[group] = in.readValue();
        }
        IntStream.range(0, capacity()).forEach(readGroup);
    }
}
