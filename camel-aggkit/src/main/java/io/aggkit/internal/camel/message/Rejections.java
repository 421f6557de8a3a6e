package io.aggkit.internal.camel.message;

import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** Turns messages into rejected rows, and those back into messages. */
public final class Rejections {
    private Rejections() {}

    static RejectedRow of(
            Message message, @Nullable Provenance provenance, RejectedRow.Reason reason, Exception cause) {
        RejectedRow.Content content = contentOf(message);
        RowId id = provenance == null ? null : RowId.of(provenance, null, 0, 0, Digests.ofValue(content.body()));
        return new RejectedRow(
                (id == null ? UUID.randomUUID() : id.uniqueId()).toString(),
                reason,
                String.valueOf(cause.getMessage()),
                content);
    }

    /** The body, and the headers that are plain values. A record of a Kafka batch stands for itself. */
    public static RejectedRow.Content contentOf(Message outer) {
        MessageEnvelope message = MessageEnvelope.wrap(outer.getBody()) instanceof MessageEnvelope inner
                ? inner
                : new MessageEnvelope(outer);
        Map<String, @Nullable Object> headers = new LinkedHashMap<>();
        message.message().getHeaders().forEach((name, value) -> {
            if (value instanceof String
                    || value instanceof Number
                    || value instanceof Boolean
                    || value instanceof byte[]) {
                headers.put(name, value);
            }
        });
        return new RejectedRow.Content(message.bodyToKeep(), headers);
    }

    public static void fill(Message message, String name, RejectedRow row) {
        message.getHeaders().putAll(row.content().headers());
        // Under the id that it had, it would be rejected again wherever it is sent.
        message.setHeader(AggkitHeaders.MESSAGE_ID, name + "-rejected-" + row.id());
        message.setHeader(AggkitHeaders.REASON, row.reason().toString());
        message.setHeader(AggkitHeaders.PROBLEM, row.problem());
        message.setBody(row.content().body());
    }
}
