package io.aggkit.internal.camel.component;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The component's clock, and as much more as a test has added. */
public final class MovableClock implements InstantSource {
    private final Supplier<Clock> base;
    private final AtomicLong addedMillis = new AtomicLong();

    MovableClock(Supplier<Clock> base) {
        this.base = base;
    }

    public void advance(long millis) {
        addedMillis.addAndGet(millis);
    }

    @Override
    public Instant instant() {
        return base.get().instant().plusMillis(addedMillis.get());
    }

    @Override
    public long millis() {
        return base.get().millis() + addedMillis.get();
    }
}
