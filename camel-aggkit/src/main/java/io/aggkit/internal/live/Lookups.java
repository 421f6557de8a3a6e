package io.aggkit.internal.live;

import io.aggkit.internal.key.Keys;
import io.aggkit.internal.state.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds open groups for a {@code get}, and for the flush of one key. Each call is a change of its own. */
public final class Lookups {
    private static final int GROUPS_PER_ANSWER = 1000;
    private static final int ROWS_PER_ANSWER = 100_000;

    private final KeyedProcessor state;

    Lookups(KeyedProcessor state) {
        this.state = state;
    }

    private List<StoredGroup> groupsOf(GroupKey key) {
        Keys keys = key.toKeys(
                state.storedKeyOrder(), state.plan.plan().projection().conventions());
        List<StoredGroup> found = state.grouping.groupsOf(GroupTable.keyOf(keys, 0));
        return found.isEmpty() && state.counters.get(Counters.Counter.HAS_FORMAT_ONE_GROUPS) > 0
                ? state.grouping.groupsOf(GroupTable.keyOf(keys.asSpelled(), 0))
                : found;
    }

    public void flush(GroupKey key) {
        if (state.openGroups() > 0) {
            state.change(() -> groupsOf(key).forEach(group -> state.grouping.close(group, ClosedBy.FLUSH)));
        }
    }

    public Answer answer(Question question) {
        List<FinishedGroup> groups = new ArrayList<>();
        Consumer<FinishedGroup> shown =
                group -> groups.add(state.detached(group).withOwnRow());
        @Nullable Question[] next = {null};
        GroupKey key = question.key();
        if (state.openGroups() > 0) {
            state.change(() -> {
                if (key != null) {
                    groupsOf(key).forEach(group -> state.grouping.show(group, shown));
                } else {
                    next[0] = showSome(question, shown);
                }
            });
        }
        return new Answer(groups, next[0]);
    }

    private @Nullable Question showSome(Question question, Consumer<FinishedGroup> shown) {
        long end = Math.min(question.serialsEnd(), state.counters.get(Counters.Counter.NEXT_SERIAL));
        byte[] asked = Space.BEGAN.key(question.began(), question.serial());
        byte[] oldest = DueIndex.Kind.OLDEST.place(state.counters);
        List<Map.Entry<byte[], byte[]>> listed =
                state.entries.scan(Arrays.compareUnsigned(asked, oldest) > 0 ? asked : oldest, GROUPS_PER_ANSWER + 1);
        state.groups.fetch(listed.stream().map(Map.Entry::getValue).toList());
        long rows = 0;
        for (int place = 0; place < listed.size(); place++) {
            byte[] entry = listed.get(place).getKey();
            long serial = Space.numberIn(entry, 1);
            if (place == GROUPS_PER_ANSWER || rows >= ROWS_PER_ANSWER) {
                return serial >= end
                        ? null
                        : new Question(null, question.partition(), Space.numberIn(entry, 0), serial, end);
            }
            StoredGroup group =
                    serial < end ? state.groups.find(listed.get(place).getValue()) : null;
            if (group != null) {
                state.grouping.show(group, shown);
                rows += state.plan.growsWithRows() ? group.group.size : 0;
            }
        }
        return null;
    }
}
