package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.window.FixedWindows;
import io.aggkit.internal.window.SessionWindows;
import io.aggkit.internal.window.TrailingWindows;
import io.aggkit.internal.window.Windows;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the options of windows, and refuses those that do not combine. */
final class WindowPlanner {
    private WindowPlanner() {}

    /** Null for a definition without windows. */
    static @Nullable Windows of(Definition definition, ZoneId zone) {
        if (!definition.has(Option.WINDOW) && !definition.has(Option.SESSION_GAP)) {
            for (Option option :
                    List.of(Option.EVENT_TIME, Option.SLIDE, Option.GRACE, Option.IDLE_TIMEOUT, Option.MAX_AHEAD)) {
                if (definition.has(option)) {
                    throw new AggkitException("Option " + option + " needs the option window"
                            + (option == Option.SLIDE ? "" : " or sessionGap"));
                }
            }
            return null;
        }
        Option kind = definition.has(Option.SESSION_GAP) ? Option.SESSION_GAP : Option.WINDOW;
        if (!definition.has(Option.EVENT_TIME)) {
            throw new AggkitException("Option " + kind + " needs the option eventTime, which gives each row its time");
        }
        definition.refuse(kind, "a key's windows are open side by side", Option.SORTED, Option.KEYS);
        definition.refuse(Option.SESSION_GAP, "a session is as long as its rows make it", Option.WINDOW, Option.SLIDE);
        Windows windows = kind == Option.SESSION_GAP
                ? new SessionWindows(Micros.ofSpan(definition.duration(kind).toMillis()))
                : ofLength(definition, zone);
        if (!definition.folds().isEmpty() && (kind == Option.SESSION_GAP || windows.overlap())) {
            throw new AggkitException(
                    "Two states of a fold cannot be combined, which " + (windows.overlap() ? Option.SLIDE : kind)
                            + " needs. Select list(x) or rows(), and fold that in the next step");
        }
        return windows;
    }

    private static Windows ofLength(Definition definition, ZoneId zone) {
        Interval window = Interval.parse(definition.text(Option.WINDOW));
        if (definition.is(Option.SLIDE, "row")) {
            return new TrailingWindows(window, zone);
        }
        Interval slide = definition.has(Option.SLIDE) ? Interval.parse(definition.text(Option.SLIDE)) : window;
        if ((window.months() == 0) != (slide.months() == 0)) {
            throw new AggkitException("Months differ in length, so window and slide are both in months, or neither is");
        }
        if (slide.months() > window.months() || slide.micros() > window.micros()) {
            throw new AggkitException(
                    "Option slide is longer than window, so the rows between two windows would be in none");
        }
        return new FixedWindows(window, slide, zone);
    }
}
