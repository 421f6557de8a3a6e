package io.aggkit.internal.operator;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.window.Timeline;
import io.aggkit.internal.window.Window;
import io.aggkit.internal.window.WindowTotals;
import io.aggkit.internal.window.Windows;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the windows of a whole input, and puts them in the order of their first rows. */
final class WindowResults implements WindowTotals.Groups {
    private final WindowGrouper grouper;
    private final Windows windows;
    private final GroupingOperator contents;
    private final boolean hasLargeGroups;
    private final int parts;

    /** By group: the first of the parts in it. Parts are numbered as their first rows came. */
    private final IntArrayList firstPart;

    private final IntArrayList free = new IntArrayList();

    // By window
    private final IntArrayList groups = new IntArrayList();
    private final IntArrayList keys = new IntArrayList();
    private final LongArrayList starts = new LongArrayList();
    private final LongArrayList ends = new LongArrayList();

    /** Where rows end windows: by part, the window that it ends. */
    private final int[] windowOfPart;

    /** By the group that a joined session ends with, the one that has all its rows. */
    private final Int2IntOpenHashMap wholeSession = new Int2IntOpenHashMap();

    WindowResults(WindowGrouper grouper, Windows windows, GroupingOperator contents) {
        this.grouper = grouper;
        this.windows = windows;
        this.contents = contents;
        this.hasLargeGroups = contents.aggregates.growsWithRows();
        this.parts = grouper.capacity();
        this.firstPart = IntArrayList.wrap(RowSets.all(parts));
        this.windowOfPart = new int[windows.endWithRows() ? parts : 0];
    }

    /** Each session is a chain of groups, and a join puts one chain before another. */
    void join(IntArrayList pairs) {
        Int2IntOpenHashMap following = new Int2IntOpenHashMap();
        for (int at = 0; at < pairs.size(); at += 2) {
            int earlier = pairs.getInt(at);
            int later = pairs.getInt(at + 1);
            following.put(earlier, wholeSession.getOrDefault(later, later));
            wholeSession.put(later, wholeSession.containsKey(earlier) ? wholeSession.remove(earlier) : earlier);
        }
        for (int first : wholeSession.values().toIntArray()) {
            for (int group = first; following.containsKey(group); ) {
                group = following.get(group);
                addGroup(first, group);
                contents.clear(group);
            }
        }
    }

    void add(int key, Timeline line) {
        WindowTotals totals = windows.overlap() ? new WindowTotals(this, !hasLargeGroups) : null;
        long place = Timeline.NO_PLACE;
        for (Window window = windows.next(line, Micros.NONE);
                window != null;
                window = windows.next(line, window.due())) {
            int group;
            if (totals == null) {
                place = line.next(place);
                group = wholeSession.getOrDefault((int) line.id(place), (int) line.id(place));
            } else {
                group = totals.of(line, window);
                if (hasLargeGroups) {
                    contents.settle(group);
                }
            }
            if (windows.endWithRows()) {
                place = line.next(place);
                windowOfPart[(int) line.id(place)] = groups.size();
            }
            groups.add(group);
            keys.add(key);
            starts.add(window.start());
            ends.add(window.end());
        }
        if (totals != null) {
            totals.clear();
        }
    }

    @Override
    public int open() {
        if (free.isEmpty()) {
            firstPart.add(parts);
            return (int) grouper.open();
        }
        firstPart.set(free.topInt(), parts);
        return free.popInt();
    }

    @Override
    public void addPart(int group, long id) {
        addGroup(group, (int) id);
    }

    @Override
    public void addGroup(int group, int later) {
        contents.combine(group, contents, later);
        firstPart.set(group, Math.min(firstPart.getInt(group), firstPart.getInt(later)));
    }

    @Override
    public void free(int group) {
        contents.clear(group);
        free.add(group);
    }

    /** @param partOfRow where each row ends a window, its part */
    Grouper.Groups inOrder(@Nullable IntArrayList partOfRow, List<Column> keyColumns, ZoneId zone) {
        int[] order = partOfRow == null
                ? byFirstRow()
                : partOfRow.intStream().map(part -> windowOfPart[part]).toArray();
        int[] keyOfRow = pick(keys, order);
        List<Column> columns = new ArrayList<>();
        keyColumns.forEach(column -> columns.add(column.select(keyOfRow)));
        for (LongArrayList times : List.of(starts, ends)) {
            long[] ordered = new long[order.length];
            Arrays.setAll(ordered, row -> times.getLong(order[row]));
            columns.add(Window.column(ordered, zone));
        }
        return new Grouper.Groups(pick(groups, order), columns);
    }

    private static int[] pick(IntArrayList values, int[] order) {
        int[] picked = new int[order.length];
        Arrays.setAll(picked, row -> values.getInt(order[row]));
        return picked;
    }

    /** Windows that began with the same row stay in the order of their times. */
    private int[] byFirstRow() {
        int[] next = new int[parts + 1];
        groups.forEach((int group) -> next[firstPart.getInt(group) + 1]++);
        for (int part = 1; part < parts; part++) {
            next[part] += next[part - 1];
        }
        int[] order = new int[groups.size()];
        for (int window = 0; window < order.length; window++) {
            order[next[firstPart.getInt(groups.getInt(window))]++] = window;
        }
        return order;
    }
}
