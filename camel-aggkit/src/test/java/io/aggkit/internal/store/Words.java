package io.aggkit.internal.store;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The smallest use of a journaled: a list of words, in which a word that is added twice shows twice. */
final class Words implements AutoCloseable {
    final JournaledState<State> journaled;

    static final class State implements JournaledState.State {
        private final List<String> words = new ArrayList<>();

        @Override
        public void apply(Decoder record) {
            words.add(record.readText());
        }

        @Override
        public void snapshot(Consumer<byte[]> records) {
            words.forEach(word -> records.accept(encode(word)));
        }
    }

    Words(Database database, String name) {
        journaled = new JournaledState<>(new Journal(database, name), State::new, JournaledState.SnapshotRule.USUAL);
    }

    private static byte[] encode(String word) {
        Encoder out = new Encoder();
        out.writeText(word);
        return out.toBytes();
    }

    JournaledState<State>.Commit add(String word) {
        return journaled.change(state -> {
            state.words.add(word);
            journaled.record(encode(word));
            return journaled.latest();
        });
    }

    void snapshot() {
        journaled
                .change(state -> {
                    journaled.requestSnapshot();
                    return journaled.latest();
                })
                .await();
    }

    List<String> list() {
        return journaled.change(state -> List.copyOf(state.words));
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
