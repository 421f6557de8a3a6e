package io.aggkit.internal.camel.message;

import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RowId;
import io.aggkit.internal.input.BadRow;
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
        return new RejectedRow.Content(message.bodyToKeep(), plainHeaders(message.message()));
    }

    private static Map<String, @Nullable Object> plainHeaders(Message message) {
        Map<String, @Nullable Object> headers = new LinkedHashMap<>();
        message.getHeaders().forEach((name, value) -> {
            if (value instanceof String
                    || value instanceof Number
                    || value instanceof Boolean
                    || value instanceof byte[]) {
                headers.put(name, value);
            }
        });
        return headers;
    }

    public static void fill(Message message, BadRow row) {
        if (row.original().envelope() instanceof MessageEnvelope source) {
            message.getHeaders().putAll(plainHeaders(source.message()));
            // Under one name or id, each row would take the place of the one before.
            message.removeHeaders(
                    "(?i)CamelFile.*|CamelAggkit.*|Content-(Length|Encoding)|" + AggkitHeaders.MESSAGE_ID);
        }
        message.setHeader(AggkitHeaders.REASON, RejectedRow.Reason.INVALID.toString());
        message.setHeader(AggkitHeaders.PROBLEM, row.problem());
        if (row.file() != null) {
            message.setHeader(AggkitHeaders.FILE, row.file());
        }
        if (row.line() > 0) {
            message.setHeader(AggkitHeaders.LINE, row.line());
        }
        if (row.original().csvHeader() != null) {
            message.setHeader(AggkitHeaders.CSV_HEADER, row.original().csvHeader());
        }
        message.setBody(row.original().body());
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
