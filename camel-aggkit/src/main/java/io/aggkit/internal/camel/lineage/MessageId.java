package io.aggkit.internal.camel.lineage;

import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.value.Values;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * The header {@code AggkitMessageId} on one copy of a message. The header crosses Kafka and HTTP, where the lineage ends,
 * so each copy gets a suffix that tells it from the others.
 *
 * @param given the id as it was given, without our suffixes; null if it belongs to a message that this one was made from
 * @param stamped what the header holds, unless a step has changed it
 * @param owed a suffix for the copies that were made before the id was given
 * @param isOwn whether it was given to a copy, not to the input
 * @param formatOne the header as format 1 would have it here
 */
record MessageId(
        @Nullable String given,
        @Nullable String stamped,
        String owed,
        boolean isOwn,
        @Nullable String formatOne) {
    static final String HEADER = AggkitHeaders.MESSAGE_ID;
    static final MessageId NONE = new MessageId(null, null, "", false, null);

    /** Bytes are read as text, as all headers from Kafka are bytes. */
    static @Nullable String in(Message message) {
        Object header = message.hasHeaders() ? message.getHeader(HEADER) : null;
        if (header instanceof byte[] bytes) {
            Object decoded = Values.textOrBytes(bytes);
            header = Values.text(decoded);
        }
        String id =
                header == null || header instanceof String ? (String) header : message.getHeader(HEADER, String.class);
        return id == null || id.isBlank() ? null : id;
    }

    static MessageId given(@Nullable String id) {
        return id == null ? NONE : new MessageId(id, id, "", false, id);
    }

    /** The header of an earlier message, which says nothing about this one. */
    static MessageId inherited(Message message) {
        return new MessageId(null, in(message), "", false, null);
    }

    /** Adds a suffix to the header, if the message has one. */
    MessageId stamp(Message message, String suffix) {
        if (stamped == null || (suffix.isEmpty() && owed.isEmpty()) || in(message) == null) {
            return this;
        }
        message.setHeader(HEADER, stamped + owed + suffix);
        return new MessageId(given, stamped + owed + suffix, "", isOwn, formatOne);
    }

    MessageId inSplit(int index, boolean cameAsText) {
        return formatOne == null || !cameAsText
                ? this
                : new MessageId(given, stamped, owed, isOwn, formatOne + "/" + index);
    }

    /**
     * Takes the suffixes off that the header got since it was this.
     *
     * @param later what it became
     */
    void restore(Message message, MessageId later) {
        String header = in(message);
        if (header == null || header.equals(stamped)) {
            return;
        }
        if (stamped != null && header.startsWith(stamped + "/")) {
            message.setHeader(HEADER, stamped);
        } else if (later.given != null && header.equals(later.stamped)) {
            message.setHeader(HEADER, later.given);
        }
    }
}
