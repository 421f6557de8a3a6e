package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.window.Timeline;
import io.aggkit.internal.window.Windows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The timelines of a whole input, by the number of their key. Most rows go to one of a key's last two parts, so those are
 * also kept side by side for all keys, where a row finds them with one read of memory.
 */
final class KeyTimelines {
    private static final int PARTS_PER_LEAF = 256;

    // For each key: the start, end and id of its last part, and of the one before if no row can join that to the last
    private static final int STRIDE = 2 * Timeline.WIDTH;

    private final Windows windows;
    private final long reach;
    private final List<Timeline> lines = new ArrayList<>();
    private long[] recent = new long[0];

    KeyTimelines(Windows windows) {
        this.windows = windows;
        this.reach = windows.reach();
    }

    int size() {
        return lines.size();
    }

    void reserve(int keys) {
        if (keys * (long) STRIDE > recent.length) {
            recent = Arrays.copyOf(recent, Math.multiplyExact(Math.max(keys, lines.size() * 3 / 2), STRIDE));
        }
        while (lines.size() < keys) {
            lines.add(new Timeline(PARTS_PER_LEAF));
            remember(lines.size() - 1);
        }
    }

    /** Replaces the number of each row's key by the id of its part. */
    void assign(int[] numbers, NumberColumn times, Windows.Groups groups) {
        long[] known = recent;
        for (int row = 0; row < numbers.length; row++) {
            long time = times.unscaled(row);
            int at = numbers[row] * STRIDE;
            at += time < known[at] ? Timeline.WIDTH : 0;
            if (time >= known[at] && time < known[at + 1] + reach) {
                known[at + 1] = Math.max(known[at + 1], time);
                numbers[row] = (int) known[at + 2];
            } else {
                numbers[row] = place(numbers[row], time, groups);
            }
        }
    }

    private int place(int key, long time, Windows.Groups groups) {
        Timeline line = get(key);
        long id = line.id(windows.placeFor(line, time, groups));
        remember(key);
        return (int) id;
    }

    /** The timeline, with the end that rows have given its last part. */
    Timeline get(int key) {
        Timeline line = lines.get(key);
        if (!line.isEmpty()) {
            line.set(line.last(), recent[key * STRIDE], recent[key * STRIDE + 1], recent[key * STRIDE + 2]);
        }
        return line;
    }

    /** Takes in what {@link Timeline#write} has written. */
    void read(int key, Decoder in) {
        reserve(key + 1);
        Timeline line = lines.get(key);
        long[] parts = Timeline.readParts(in);
        for (int at = 0; at < parts.length; at += Timeline.WIDTH) {
            line.insertAfter(line.last(), parts[at], parts[at + 1], parts[at + 2]);
        }
        remember(key);
    }

    private void remember(int key) {
        Timeline line = lines.get(key);
        long last = line.last();
        remember(line, last, key * STRIDE);
        remember(
                line,
                reach == 0 && !line.isEmpty() ? line.floor(line.start(last) - 1) : Timeline.NO_PLACE,
                key * STRIDE + Timeline.WIDTH);
    }

    private void remember(Timeline line, long place, int at) {
        boolean isNone = place == Timeline.NO_PLACE;
        recent[at] = isNone ? Long.MAX_VALUE : line.start(place);
        recent[at + 1] = isNone ? 0 : line.end(place);
        recent[at + 2] = isNone ? 0 : line.id(place);
    }
}
