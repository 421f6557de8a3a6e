package io.aggkit.internal.codec;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.HashCommon;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** Hashes that are the same in every process. They are stored, so none may change. */
public final class Digests {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(() -> {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    });

    private Digests() {}

    public static byte[] sha256(byte[] bytes) {
        return SHA_256.get().digest(bytes);
    }

    public static long mix(long hash, long value) {
        return HashCommon.murmurHash3(HashCommon.murmurHash3(hash + GOLDEN) ^ value);
    }

    public static long of(CharSequence text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = Long.rotateLeft((hash ^ text.charAt(i)) * FNV_PRIME, 23);
        }
        return mix(hash, text.length());
    }

    public static long of(byte[] bytes) {
        long hash = bytes.length;
        int at = 0;
        for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
            hash = HashCommon.murmurHash3(hash ^ (long) TextColumn.WORDS.get(bytes, at));
        }
        for (; at < bytes.length; at++) {
            hash = (hash ^ (bytes[at] & 0xFF)) * FNV_PRIME;
        }
        return HashCommon.murmurHash3(hash + GOLDEN);
    }

    /** Equal for values that are one key, as {@code 7} and {@code "7"} are. */
    public static long ofValue(@Nullable Object value) {
        return of(ObjectColumn.repeat(value, 1), Conventions.DEFAULT)[0];
    }

    /** The digest of each value of a column. One that is too deep for a key, or cannot be read, has a fixed one. */
    public static long[] of(Column column, Conventions conventions) {
        long[] digests = new long[column.size()];
        StoredKeyWriter writer = new StoredKeyWriter(conventions, false);
        for (int row = 0; row < digests.length; row++) {
            try {

                column.appendKey(row, writer);
                for (long word : writer.take()) {
                    digests[row] = mix(digests[row], word);
                }
            } catch (AggkitException e) {
                writer = new StoredKeyWriter(conventions, false);
            }
        }
        return digests;
    }
}
