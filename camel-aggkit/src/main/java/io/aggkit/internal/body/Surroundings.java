package io.aggkit.internal.body;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.LookupTable;
import io.aggkit.internal.value.Occasion;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a step may need beside its rows.
 *
 * @param tables gives the other table of a look-up, for a body
 */
public record Surroundings(Clock clock, @Nullable Function<Body, LookupTable> tables) {
    /** Enough for a step that looks nothing up. */
    public static final Surroundings PLAIN = new Surroundings(Clock.systemUTC(), null);

    Occasion now(Plan plan) {
        return plan.readsClock() ? new Occasion(clock.instant().truncatedTo(ChronoUnit.MICROS), null) : Occasion.NONE;
    }

    /** The body, with the time and the table as they are now. */
    Body complete(Body body, Plan plan) {
        Occasion now = now(plan);
        return body.on(tables == null ? now : new Occasion(now.now(), tables.apply(body)));
    }
}
