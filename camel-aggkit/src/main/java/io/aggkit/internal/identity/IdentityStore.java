package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps a few words under the hash of an identity, for as long as identities are kept. Its place is not looked at. */
public interface IdentityStore {
    /** Null if there are none. Nobody changes the array. */
    long @Nullable [] get(Identity key);

    /** @param words null to forget them */
    void put(Identity key, long @Nullable [] words);

    static void writeWords(long[] words, Encoder out) {
        out.writeLong(words.length);
        for (long word : words) {
            out.writeHash(word);
        }
    }

    static long[] readWords(Decoder in) {
        long[] words = new long[in.readCount()];
        Arrays.setAll(words, place -> in.readHash());
        return words;
    }
}
