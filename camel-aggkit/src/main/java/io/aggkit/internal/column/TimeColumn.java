package io.aggkit.internal.column;

import io.aggkit.internal.value.Conventions;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dates or timestamps of one kind, as whole seconds since 1970 on a clock without a zone. */
public final class TimeColumn extends Column {
    public static final long SECONDS_PER_DAY = 86_400;

    public enum Kind {
        DATE,
        LOCAL,
        UTC
    }

    private final Kind kind;
    private final NumberColumn seconds;

    public TimeColumn(Kind kind, NumberColumn seconds) {
        this.kind = kind;
        this.seconds = seconds;
    }

    /** The column's times, if they are such already or all have one plain ISO form; else null. */
    public static @Nullable TimeColumn of(Column column, Conventions conventions) {
        if (column instanceof TimeColumn times) {
            return times;
        }
        return column instanceof TextColumn texts && !conventions.dates().hasFormat() ? IsoTexts.read(texts) : null;
    }

    public Kind kind() {
        return kind;
    }

    public TimeColumn days() {
        long[] days = new long[size()];
        Arrays.setAll(days, row -> Math.floorDiv(seconds.unscaled[row], SECONDS_PER_DAY) * SECONDS_PER_DAY);
        return new TimeColumn(Kind.DATE, new NumberColumn(days, seconds.scales));
    }

    public NumberColumn seconds() {
        return seconds;
    }

    @Override
    public int size() {
        return seconds.size();
    }

    @Override
    public boolean isMissing(int row) {
        return seconds.isMissing(row);
    }

    @Override
    public @Nullable Temporal get(int row) {
        if (isMissing(row)) {
            return null;
        }
        if (kind == Kind.DATE) {
            return LocalDate.ofEpochDay(seconds.unscaled(row) / SECONDS_PER_DAY);
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(seconds.unscaled(row), 0, ZoneOffset.UTC);
        return kind == Kind.LOCAL ? time : time.atOffset(ZoneOffset.UTC);
    }

    @Override
    public int @Nullable [] firstEqualRows() {
        return EqualCells.of(seconds);
    }

    @Override
    public TimeColumn select(int[] rows) {
        return new TimeColumn(kind, seconds.select(rows));
    }

    @Override
    public TimeColumn slice(int from, int to) {
        return new TimeColumn(kind, seconds.slice(from, to));
    }

    @Override
    public long bytes() {
        return seconds.bytes();
    }

    @Override
    public Column compact() {
        return this;
    }

    @Override
    protected Column joinAll(List<Column> parts, int size) {
        return parts.stream().allMatch(part -> ((TimeColumn) part).kind == kind)
                ? new TimeColumn(
                        kind,
                        seconds.joinAll(
                                parts.stream()
                                        .<Column>map(part -> ((TimeColumn) part).seconds)
                                        .toList(),
                                size))
                : JoinedColumn.of(parts);
    }
}
