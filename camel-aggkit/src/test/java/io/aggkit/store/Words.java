package io.aggkit.store;

import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The smallest use of a ledger: a list of words, in which a word that is added twice shows twice. */
final class Words implements AutoCloseable {
    final Ledger<State> ledger;

    static final class State implements Ledger.State {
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
        ledger = new Ledger<>(new Journal(database, name), State::new, Ledger.SnapshotRule.USUAL);
    }

    private static byte[] encode(String word) {
        Encoder out = new Encoder();
        out.writeText(word);
        return out.toBytes();
    }

    Ledger<State>.Commit add(String word) {
        return ledger.change(state -> {
            state.words.add(word);
            ledger.record(encode(word));
            return ledger.latest();
        });
    }

    void snapshot() {
        ledger.change(state -> {
                    ledger.requestSnapshot();
                    return ledger.latest();
                })
                .await();
    }

    List<String> list() {
        return ledger.change(state -> List.copyOf(state.words));
    }

    static List<String> storedIn(TestStore store, String name) {
        try (Database database = store.connect();
                Words words = new Words(database, name)) {
            return words.list();
        }
    }

    @Override
    public void close() {
        ledger.close();
    }
}
