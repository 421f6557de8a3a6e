package io.aggkit.internal.camel.component;

import io.aggkit.internal.exec.Stopwatch;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bean with Camel's management annotations, which also offers its figures as meters. */
public interface Figures {
    /** Null while all is well. */
    @Nullable
    String getFault();

    void offerTo(Meters meters);

    /** Takes each figure under its name, with a line of help. */
    interface Meters {
        void counter(String name, String help, LongSupplier count);

        void gauge(String name, String help, DoubleSupplier value);

        void time(String name, String help, DoubleSupplier millis);

        void timer(String name, String help, Supplier<Stopwatch.Reading> reading);
    }
}
