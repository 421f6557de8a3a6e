package io.aggkit.internal.column;

import io.aggkit.internal.value.Names;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the columns of one row after those of another. Any number of threads can use one. */
public final class SideBySide {
    private final Predicate<String> laterWins;
    /** Rows mostly have the columns of the rows before. */
    private volatile @Nullable Layout latest;

    /** @param sources for each column its place in the left table or, counted on from its end, in the right one */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Layout(Schema left, Schema right, Schema both, int[] sources) {}

    /** @param laterWins asked about a name that both have, in any letter case; it may throw */
    public SideBySide(Predicate<String> laterWins) {
        this.laterWins = laterWins;
    }

    public Column of(Column leftRows, Column rightRows) {
        return Tables.change(
                leftRows,
                (left, matching) -> Tables.change(
                        matching.apply(rightRows), (right, own) -> of((RowColumn) own.apply(left), right)));
    }

    private RowColumn of(RowColumn left, RowColumn right) {
        Layout layout = latest;
        if (layout == null || !layout.left.equals(left.schema()) || !layout.right.equals(right.schema())) {
            layout = layout(left.schema(), right.schema());
            latest = layout;
        }
        int width = left.schema().names().size();
        List<Column> columns = new ArrayList<>(layout.sources.length);
        for (int source : layout.sources) {
            columns.add(source < width ? left.column(source) : right.column(source - width));
        }
        return new RowColumn(layout.both, columns, left.size());
    }

    private Layout layout(Schema left, Schema right) {
        List<String> names = new ArrayList<>(left.names());
        IntArrayList sources = IntArrayList.toList(IntStream.range(0, names.size()));
        int source = names.size();
        for (String name : right.names()) {
            int place = Names.indexOf(name, left.names());
            if (place < 0) {
                names.add(name);
                sources.add(source);
            } else if (laterWins.test(name)) {
                names.set(place, name);
                sources.set(place, source);
            }
            source++;
        }
        return new Layout(left, right, new Schema(names), sources.toIntArray());
    }
}
