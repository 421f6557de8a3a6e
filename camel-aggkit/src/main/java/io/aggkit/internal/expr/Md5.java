package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** {@code md5}. Accents are not composed first, so that other programs get the same digest. */
final class Md5 {
    private Md5() {}

    /** The results are ordered as text, since some digests spell a number. */
    static Function<Batch, Column> of(Signature call) {
        call.arity(1, 1);
        return batch -> {
            Operand values = Operand.of(call.get(0), batch);
            MessageDigest digest = digest();
            return ScalarFunction.apply(
                            List.of(values),
                            (arguments, row) -> HexFormat.of().formatHex(digest.digest(bytes(values.value(row)))))
                    .verbatim();
        };
    }

    private static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java has no MD5", e);
        }
    }

    private static byte[] bytes(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        String text = Values.text(value);
        if (Values.hasLoneSurrogate(text)) {
            throw new UnusableValue("holds half a letter, which UTF-8 cannot spell");
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
