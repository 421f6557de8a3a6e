package io.aggkit.internal.store;

import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.pages.JournaledState;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** The smallest use of a journal: a list of words, in which a word that is added twice shows twice. */
final class Words implements AutoCloseable {
    private final JournaledState<State> journaled;

    private record State(Entries entries) implements JournaledState.State {
        List<String> words() {
            return LongStream.iterate(0, place -> place + 1)
                    .mapToObj(place -> entries.get(Space.GROUP.key(place)))
                    .takeWhile(Objects::nonNull)
                    .map(value -> value.decoder().readText())
                    .toList();
        }
    }

    Words(Database database, String name) {
        journaled = new JournaledState<>(
                new StoredName(database, name), new StateCache(0), (store, formatOne) -> new State(new Entries(store)));
    }

    GroupCommits.Commit add(String word) {
        return journaled.change(state -> {
            state.entries.put(Space.GROUP.key(state.words().size()), out -> out.writeText(word));
            state.entries.commit();
            return journaled.latest();
        });
    }

    void checkpoint() {
        journaled
                .change(state -> {
                    journaled.requestCheckpoint();
                    return journaled.latest();
                })
                .await();
    }

    List<String> list() {
        return journaled.change(State::words);
    }

    static List<String> storedIn(TestStore store, String name) {
        try (Database database = store.connect();
                Words words = new Words(database, name)) {
            return words.list();
        }
    }

    @Override
    public void close() {
        journaled.close();
    }
}
