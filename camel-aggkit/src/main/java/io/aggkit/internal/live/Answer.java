package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Unavailable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Open groups, as they would close now.
 *
 * @param next gives further ones
 */
public record Answer(List<FinishedGroup> groups, @Nullable Question next) {
    /** The answer for another process, or why there is none. */
    public static byte[] toBytes(Supplier<Answer> work) {
        Encoder out = new Encoder();
        try {
            Answer answer = work.get();
            out.writeBoolean(true);
            out.writeAll(answer.groups, group -> out.writeSkippable(() -> group.write(out)));
            if (answer.next != null) {
                answer.next.write(out);
            }
            return out.toBytes();
        } catch (StoreException e) {
            throw e;
        } catch (AggkitException e) {
            Encoder failure = new Encoder();
            failure.writeBoolean(false);
            failure.writeText(String.valueOf(e.getMessage()));
            return failure.toBytes();
        }
    }

    /** @throws Unavailable with the other process's message, if that had no answer */
    public static Answer read(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        if (!in.readBoolean()) {
            throw new Unavailable(in.readText(), null);
        }
        List<FinishedGroup> groups = new ArrayList<>();
        in.repeat(() -> groups.add(FinishedGroup.read(new Decoder(in.readBytes()))));
        return new Answer(groups, in.hasMore() ? Question.read(in) : null);
    }
}
