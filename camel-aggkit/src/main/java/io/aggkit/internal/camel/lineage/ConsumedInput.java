package io.aggkit.internal.camel.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.codec.StorableTypes;
import io.aggkit.internal.identity.InputRows;
import io.aggkit.internal.identity.Provenance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** A message as a consumer gave it. All its copies share this. */
final class ConsumedInput {
    private static final int ITEMS_IN_FINGERPRINT = 16;

    final @Nullable Endpoint from;
    final @Nullable NaturalIdentity natural;
    final @Nullable FileAttempt file;
    /** Tells its route from others that read the same messages; mostly 0. */
    final long reader;

    final InputRows rows;
    /** Whether its body may be looked into: not where only a bean could send it to us. */
    final boolean isExpected;

    private volatile @Nullable String source;

    ConsumedInput(
            @Nullable Endpoint from,
            @Nullable NaturalIdentity natural,
            @Nullable FileAttempt file,
            long reader,
            boolean isExpected,
            InputRows rows) {
        this.rows = rows;
        this.from = from;
        this.natural = natural;
        this.file = file;
        this.reader = reader;
        this.isExpected = isExpected;
    }

    /** @param withReader false where its reader has records of its own anyway */
    Provenance.@Nullable Origin origin(boolean withReader) {
        if (natural == null) {
            return null;
        }
        String known = source != null ? source : natural.source().get();
        source = known;
        String who = natural.reader() != null ? natural.reader() : reader == 0 ? "" : "#" + reader;
        return new Provenance.Origin(withReader ? known + " by " + who : known, natural.position(), false);
    }

    /** Call it before a copy is made, which may change the body or outlive the file. */
    void beforeCopy(Message message, @Nullable String id) {
        if (file != null) {
            file.version();
        }
        tag(message, id);
    }

    void tag(Message message, @Nullable String id) {
        rows.tag(() -> {
            if (id != null) {
                return Digests.of(id);
            }
            if (natural != null) {
                return Digests.mix(Digests.of(natural.plainSource()), natural.plainPosition());
            }
            return isExpected
                    ? fingerprint(message.getBody())
                    : ThreadLocalRandom.current().nextLong();
        });
    }

    /** The ends of a long list stand for it. A body that can be read only once is like no other. */
    private static long fingerprint(@Nullable Object body) {
        if (body instanceof CharSequence text) {
            return Digests.of(text);
        }
        if (body instanceof List<?> items && items.size() > 2 * ITEMS_IN_FINGERPRINT) {
            int size = items.size();
            List<Object> ends = new ArrayList<>(items.subList(0, ITEMS_IN_FINGERPRINT));
            ends.addAll(items.subList(size - ITEMS_IN_FINGERPRINT, size));
            return !isData(ends)
                    ? ThreadLocalRandom.current().nextLong()
                    : Digests.ofValue(List.of(
                            size,
                            items.subList(0, ITEMS_IN_FINGERPRINT),
                            items.subList(size - ITEMS_IN_FINGERPRINT, size)));
        }
        return isData(body)
                ? Digests.ofValue(body)
                : ThreadLocalRandom.current().nextLong();
    }

    /** A hash of a row that stays the same when its file is saved with other spaces or quotes. */
    static long contentOf(@Nullable Object row) {
        if (!(row instanceof String line)) {
            return isData(row) ? Digests.ofValue(row) : 0;
        }
        long hash = 0;
        for (int i = 0; i < line.length(); i++) {
            char letter = line.charAt(i);
            hash = letter <= ' ' || letter == '"' ? hash : Long.rotateLeft(hash, Byte.SIZE + 1) * 31 + letter;
        }
        return hash;
    }

    /** Whether it can be read again, and without side effects. */
    private static boolean isData(@Nullable Object body) {
        Collection<?> items = body instanceof Map<?, ?> map
                ? map.values()
                : body instanceof Object[] array
                        ? Arrays.asList(array)
                        : body instanceof Collection<?> all ? all : null;
        if (items != null) {
            // Reading an exchange as a bean calls getOut, which empties its message.
            return items.stream().noneMatch(item -> item instanceof Exchange || item instanceof Message);
        }
        return body instanceof JsonNode
                || body instanceof Number
                || (body != null && (body.getClass().isArray() || StorableTypes.isData(body.getClass())));
    }
}
