package io.aggkit.internal.camel.strategy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Checksum;
import io.aggkit.internal.option.Definition;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The frame around a stored state: a mark, a version, the definition's fingerprint, the state, and a checksum. */
public final class StateFormat {
    private static final byte[] MARK = "AGGKIT".getBytes(US_ASCII);
    private static final byte VERSION = 1;
    private static final int HEAD = MARK.length + 1 + Long.BYTES;

    private final Definition definition;
    private final long fingerprint;

    public StateFormat(Definition definition) {
        this.definition = definition;

        Map<String, String> folds = new TreeMap<>();
        definition.folds().forEach((name, fold) -> folds.put(name, String.valueOf(fold.stateType())));
        String text = definition.stateText() + " " + folds;
        this.fingerprint = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits();
    }

    static boolean isStorable(Definition definition) {
        return definition.folds().values().stream().allMatch(fold -> fold.stateType() != null);
    }

    static void requireStorable(Definition definition) {
        if (!isStorable(definition)) {
            throw new AggkitException("The aggregation repository stores state, so each fold has to name a state class"
                    + " that can be stored: fold(alias, State.class, seed, step)");
        }
    }

    public byte[] frame(byte[] state) {
        ByteBuffer out =
                ByteBuffer.allocate(HEAD + state.length).put(MARK).put(VERSION).putLong(fingerprint);
        return Checksum.PLAIN.seal(out.put(state).array());
    }

    public byte[] unframe(byte[] stored) {
        int end = stored.length - Integer.BYTES;
        if (end < HEAD || !Arrays.equals(stored, 0, MARK.length, MARK, 0, MARK.length)) {
            throw new AggkitException("The stored group is not the state of an AggkitStrategy");
        }
        ByteBuffer in = ByteBuffer.wrap(stored);
        if (in.get(MARK.length) != VERSION) {
            throw new AggkitException(
                    "The stored group has format " + in.get(MARK.length) + ", and this Aggkit reads format " + VERSION);
        }
        if (!Checksum.PLAIN.seals(stored)) {
            throw new AggkitException("The stored group is damaged: its checksum is wrong");
        }
        if (in.getLong(MARK.length + 1) != fingerprint) {
            throw new AggkitException("The stored group was made by another definition than " + definition
                    + ". Complete it under the old definition, or remove it from the repository");
        }
        return Arrays.copyOfRange(stored, HEAD, end);
    }
}
