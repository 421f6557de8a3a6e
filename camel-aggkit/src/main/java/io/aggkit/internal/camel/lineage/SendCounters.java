package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Numbers what sets out from one exchange, for each target by itself. The first gets 0. */
final class SendCounters {
    /** Stands for every target. */
    static final String ALL = "*";

    private State state = new State(null, 0, 0);

    /** @param depth how many blocks that may be skipped are open */
    record State(@Nullable Count counts, long epoch, int depth) {
        Count of(String target) {
            for (Count count = counts; count != null; count = count.next) {
                if (count.target.equals(target)) {
                    return count;
                }
            }
            return new Count(target, epoch, 0, null);
        }

        State with(String target, long epochOfTarget, long used) {
            return new State(new Count(target, epochOfTarget, used, without(counts, target)), epoch, depth);
        }

        private static @Nullable Count without(@Nullable Count list, String target) {
            if (list == null || list.target.equals(target)) {
                return list == null ? null : list.next;
            }
            return new Count(list.target, list.epoch, list.used, without(list.next, target));
        }
    }

    record Count(
            String target, long epoch, long used, @Nullable Count next) {}

    synchronized long next(String target) {
        Count count = state.of(target);
        state = state.with(target, count.epoch, count.used + 1);
        return count.epoch == 0 ? count.used : Digests.mix(count.epoch, count.used);
    }

    synchronized State state() {
        return state;
    }

    synchronized void rewind(State earlier) {
        state = earlier;
    }

    /** Gives what {@link #endBlock} takes. */
    synchronized State beginBlock() {
        State before = state;
        state = new State(before.counts, before.epoch, before.depth + 1);
        return before;
    }

    /** What follows a block has the same numbers whether or not the block ran, and none that the block could have used. */
    synchronized void endBlock(State before, Set<String> targets) {
        if (targets.contains(ALL)) {
            state = new State(null, Digests.mix(before.epoch, ~before.depth), before.depth);
            return;
        }
        state = new State(state.counts, state.epoch, before.depth);
        for (String target : targets) {
            state = state.with(target, Digests.mix(before.of(target).epoch, before.depth), 0);
        }
    }
}
