package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.List;

/**
 * What a process knows about the inputs of a name. It follows the rows that it speaks of.
 *
 * @param inputs those that are not quiet
 * @param asOf the clock's time up to which all others have been quiet, or {@link #NO_TIME} if that is not known
 */
public record Progress(List<Heard> inputs, long asOf) {
    public static final long NO_TIME = Long.MIN_VALUE;
    public static final Progress NONE = new Progress(List.of(), NO_TIME);

    /**
     * @param input a hash of its name
     * @param latest the latest time of its rows, or {@link Micros#NONE}
     * @param millisAgo since when it has had nothing
     */
    public record Heard(long input, long latest, long millisAgo) {}

    public boolean isEmpty() {
        return inputs.isEmpty() && asOf == NO_TIME;
    }

    public void write(Encoder out) {
        out.writeLong(asOf);
        out.writeAll(inputs, heard -> {
            out.writeHash(heard.input);
            out.writeLong(heard.latest);
            out.writeLong(heard.millisAgo);
        });
    }

    public static Progress read(Decoder in) {
        Progress progress = new Progress(new ArrayList<>(), in.readLong());
        in.repeat(() -> progress.inputs.add(new Heard(in.readHash(), in.readLong(), in.readLong())));
        return progress;
    }
}
